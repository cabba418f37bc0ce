// Stretches of a contiguous view in the type that a task computes in. A view of another type, such
// as a 16-bit float, passes through a buffer of the task's, and so stays in the cache.
#pragma once

#include <algorithm>

#include "core/view.h"
#include "cpu/dense/assign.h"
#include "cpu/dense/computed_type.h"
#include "cpu/kernels/element.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// The best length for a stretch: a core can have about so many elements on their way from memory.
inline constexpr int64_t kWidenedAtOnce = 1024;

inline std::byte* address_in(const View& array, int64_t position) {
  return array.first() + position * array.size;
}

// Where the elements from `first` on are read or computed: in the array if it has this type.
template <class T>
T* widened_place(const View& array, int64_t first, T* buffer) {
  return array.dtype == kTypeOf<T> ? reinterpret_cast<T*>(address_in(array, first)) : buffer;
}

template <class T>
const T* read_widened(const View& array, int64_t first, int64_t count, T* buffer) {
  if (array.dtype != kTypeOf<T>) {
    cast_elements(address_in(array, first), array.dtype, buffer, kTypeOf<T>, count);
    // Otherwise memory would be idle while the task computes in its buffer.
    for (int64_t at = 0; at < std::min(count, kWidenedAtOnce) * array.size; at += kCacheLine)
      prefetch<2>(address_in(array, first), count * array.size + at);
  }
  return widened_place(array, first, buffer);
}

// Values that were computed in the array stay where they are.
template <class T>
void write_narrowed(const View& array, int64_t first, int64_t count, const T* values) {
  std::byte* const place = address_in(array, first);
  if (place != reinterpret_cast<const std::byte*>(values))
    cast_elements(values, kTypeOf<T>, place, array.dtype, count);
}

}  // namespace openaclnn::cpu
