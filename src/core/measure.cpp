#include "core/measure.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace openaclnn {
namespace {

// Conservative, since the exact question is NP-hard: each stride must exceed the distance that
// the smaller ones reach. Every slice or permutation of a dense array passes.
bool elements_may_coincide(std::span<const Axis> axes) {
  std::array<Axis, kMaxRank> moving;
  size_t count = 0;
  for (const Axis& axis : axes) {
    if (axis.extent > 1) moving[count++] = {axis.extent, std::abs(axis.stride)};
  }
  const std::span sorted(moving.data(), count);
  std::ranges::sort(sorted, {}, &Axis::stride);
  int64_t reached = 0;
  for (const Axis& axis : sorted) {
    if (axis.stride <= reached) return true;
    reached += (axis.extent - 1) * axis.stride;
  }
  return false;
}

}  // namespace

Flaw judge_extents(const View& view) {
  const int64_t least = std::ranges::min(view.axes(), {}, &Axis::extent).extent;
  return least < 0 ? Flaw::negative_extent : least > 0 ? Flaw::count_overflow : Flaw::none;
}

Flaw measure_strided(View& view, Reach& reach) {
  view.contiguous = false;
  reach = {view.offset, view.offset};
  for (const Axis& axis : view.axes()) {
    int64_t distance = 0;
    if (__builtin_mul_overflow(axis.extent - 1, axis.stride, &distance)) return Flaw::span_overflow;
    int64_t& side = distance < 0 ? reach.lowest : reach.highest;
    if (__builtin_add_overflow(side, distance, &side)) return Flaw::span_overflow;
  }
  // A view that starts below its storage is refused anyway, and its distances may overflow.
  view.may_coincide = reach.lowest >= 0 && elements_may_coincide(view.axes());
  return find_bytes(view, reach);
}

View make_view(std::byte* data, DType dtype, std::span<const Axis> axes, int64_t offset) {
  View view{};
  view.data = data;
  view.dtype = dtype;
  view.axis_array = axes.data();
  view.rank = static_cast<uint8_t>(axes.size());
  view.offset = offset;
  Reach reach;
  measure(view, reach);
  return view;
}

}  // namespace openaclnn
