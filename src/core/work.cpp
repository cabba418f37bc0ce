#include "core/work.h"

#include <cstdlib>

namespace openaclnn {

Status require_bounded_work(Label label, const View& view, int64_t visited) {
  constexpr int64_t kAlwaysAllowed = int64_t{1} << 32;
  if (visited <= kAlwaysAllowed) return kOk;
  uint64_t spanned = 1;
  for (const Axis& axis : view.axes()) {
    if (axis.extent > 1)
      spanned += static_cast<uint64_t>((axis.extent - 1) * std::abs(axis.stride));
  }
  if (static_cast<uint64_t>(visited) <= spanned) return kOk;
  return invalid(
      "{} has {} elements and spans only {}, but a view whose elements coincide may have at most "
      "{}",
      label, visited, spanned, kAlwaysAllowed);
}

}  // namespace openaclnn
