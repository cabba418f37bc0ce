// Stretches of a Dense operand in the type that a task computes in. An operand of another type,
// such as a 16-bit float, passes through a buffer of the task's, and so stays in the cache.
#pragma once

#include <concepts>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"

namespace openaclnn::cpu {

template <std::floating_point T>
inline constexpr DType kRealType = std::same_as<T, double> ? ACL_DOUBLE : ACL_FLOAT;

inline std::byte* address_in(const Dense& array, int64_t position) {
  return array.elements() + position * array.view().size;
}

// Where the elements from `first` on are read or computed: in the array if it has this type.
template <class T>
T* widened_place(const Dense& array, int64_t first, T* buffer) {
  return array.view().dtype == kRealType<T> ? array.elements<T>() + first : buffer;
}

template <class T>
const T* read_widened(const Dense& array, int64_t first, int64_t count, T* buffer) {
  T* const values = widened_place(array, first, buffer);
  if (values == buffer)
    cast_elements(address_in(array, first), array.view().dtype, buffer, kRealType<T>, count);
  return values;
}

// Values that were computed in the array stay where they are.
template <class T>
void write_narrowed(const Dense& array, int64_t first, int64_t count, const T* values) {
  std::byte* const place = address_in(array, first);
  if (place != reinterpret_cast<const std::byte*>(values))
    cast_elements(values, kRealType<T>, place, array.view().dtype, count);
}

}  // namespace openaclnn::cpu
