// Works out what follows from a view's dtype, axes and offset. Every aclCreateTensor does, so the
// path of a dense view is inline.
#pragma once

#include "core/view.h"

namespace openaclnn {

enum class Flaw : uint8_t { none, negative_extent, count_overflow, span_overflow };

// The storage positions of a view's lowest and highest elements.
struct Reach {
  int64_t lowest = 0;
  int64_t highest = 0;
};

// For a view whose running count of elements was not positive, or overflowed.
[[gnu::cold]] Flaw judge_extents(const View& view);
Flaw measure_strided(View& view, Reach& reach);

inline Flaw find_bytes(View& view, Reach reach) {
  if (view.size == 0) {
    view.lowest_byte = reach.lowest / 2;
    view.end_byte = reach.highest / 2 + 1;
    return Flaw::none;
  }
  const bool overflow = __builtin_mul_overflow(reach.lowest, view.size, &view.lowest_byte) ||
                        __builtin_mul_overflow(reach.highest, view.size, &view.end_byte) ||
                        __builtin_add_overflow(view.end_byte, view.size, &view.end_byte);
  return overflow ? Flaw::span_overflow : Flaw::none;
}

inline Flaw measure(View& view, Reach& reach) {
  const TypeInfo& type = info(view.dtype);
  view.size = type.size;
  view.alignment = type.alignment;
  view.count = view.lowest_byte = view.end_byte = 0;
  view.contiguous = true;
  view.may_coincide = false;
  view.leaves_storage = view.lacks_shape = view.lacks_dtype = false;

  int64_t count = 1;
  bool contiguous = true;
  for (const Axis* axis = view.axis_array + view.rank; axis != view.axis_array;) {
    const auto [extent, stride] = *--axis;
    if (stride != count && extent != 1) contiguous = false;
    if (extent <= 0 || __builtin_mul_overflow(count, extent, &count)) return judge_extents(view);
  }
  view.count = count;
  if (!contiguous) return measure_strided(view, reach);
  reach.lowest = view.offset;
  if (__builtin_add_overflow(view.offset, count - 1, &reach.highest)) return Flaw::span_overflow;
  return find_bytes(view, reach);
}

// A view that is known to be sound, such as a part of a measured one.
View make_view(std::byte* data, DType dtype, std::span<const Axis> axes, int64_t offset);

}  // namespace openaclnn
