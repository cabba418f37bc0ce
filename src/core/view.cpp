#include "core/view.h"

#include <algorithm>
#include <utility>

namespace openaclnn {

bool same_elements(const View& a, const View& b) {
  if (a.first() != b.first()) return false;
  if (a.contiguous && b.contiguous) return true;
  return std::ranges::equal(a.axes(), b.axes(), [](const Axis& x, const Axis& y) {
    return x.extent == y.extent && (x.extent == 1 || x.stride == y.stride);
  });
}

void write(Text& text, Shape shape) {
  const char* separator = "";
  text.append("[");
  for (const Axis& axis : shape.axes) {
    text.format("{}{}", std::exchange(separator, ", "), axis.*shape.field);
  }
  text.append("]");
}

}  // namespace openaclnn
