#include "core/view.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace openaclnn {
namespace {

Flaw count_elements(std::span<const Axis> axes, int64_t& count) {
  bool empty = false;
  bool overflow = false;
  count = 1;
  for (const Axis& axis : axes) {
    if (axis.extent < 0) return Flaw::negative_extent;
    empty |= axis.extent == 0;
    overflow |= __builtin_mul_overflow(count, axis.extent, &count);
  }
  return overflow && !empty ? Flaw::count_overflow : Flaw::none;
}

bool find_reach(const View& view, Reach& reach) {
  reach = {view.offset, view.offset};
  for (const Axis& axis : view.axes()) {
    int64_t distance = 0;
    if (__builtin_mul_overflow(axis.extent - 1, axis.stride, &distance)) return false;
    int64_t& side = distance < 0 ? reach.lowest : reach.highest;
    if (__builtin_add_overflow(side, distance, &side)) return false;
  }
  return true;
}

bool find_bytes(View& view, Reach reach) {
  if (view.size == 0) {
    view.lowest_byte = reach.lowest / 2;
    view.end_byte = reach.highest / 2 + 1;
    return true;
  }
  return !__builtin_mul_overflow(reach.lowest, view.size, &view.lowest_byte) &&
         !__builtin_mul_overflow(reach.highest, view.size, &view.end_byte) &&
         !__builtin_add_overflow(view.end_byte, view.size, &view.end_byte);
}

bool is_row_major(std::span<const Axis> axes) {
  int64_t expected = 1;
  for (size_t i = axes.size(); i-- > 0;) {
    if (axes[i].extent != 1 && axes[i].stride != expected) return false;
    expected *= axes[i].extent;
  }
  return true;
}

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

Flaw measure(View& view, Reach& reach) {
  const TypeInfo& type = info(view.dtype);
  view.size = type.bits / 8;
  view.alignment = std::max(1, view.size / (type.type_class == TypeClass::complex ? 2 : 1));
  view.lowest_byte = view.end_byte = 0;
  view.contiguous = true;
  view.may_coincide = false;

  const Flaw flaw = count_elements(view.axes(), view.count);
  if (flaw != Flaw::none || view.empty()) return flaw;
  if (!find_reach(view, reach) || !find_bytes(view, reach)) return Flaw::span_overflow;
  view.contiguous = is_row_major(view.axes());
  // A view that starts below its storage is refused anyway, and its distances may overflow.
  view.may_coincide = !view.contiguous && reach.lowest >= 0 && elements_may_coincide(view.axes());
  return Flaw::none;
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

View dense_like(const View& like, std::byte* data, Axis& axis) {
  axis = {like.count, 1};
  return make_view(data, like.dtype, {&axis, 1}, 0);
}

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
