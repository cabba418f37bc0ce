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

bool same_shape_but_for_ones(std::span<const Axis> a, std::span<const Axis> b) {
  const auto counts = [](const Axis& axis) { return axis.extent != 1; };
  for (auto x = a.begin(), y = b.begin();; ++x, ++y) {
    x = std::find_if(x, a.end(), counts);
    y = std::find_if(y, b.end(), counts);
    if (x == a.end() || y == b.end()) return x == a.end() && y == b.end();
    if (x->extent != y->extent) return false;
  }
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
