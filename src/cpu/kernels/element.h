// Reading and writing elements whose type and alignment the compiler must not assume.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace openaclnn::cpu {

template <class T>
[[gnu::always_inline]] inline T load(const std::byte* from, int64_t index = 0) {
  T value;
  std::memcpy(&value, from + index * int64_t{sizeof(T)}, sizeof value);
  return value;
}

template <class T>
[[gnu::always_inline]] inline void store(T value, std::byte* to, int64_t index = 0) {
  std::memcpy(to + index * int64_t{sizeof(T)}, &value, sizeof value);
}

// Bytes from `address` up to the next multiple of `alignment`.
[[gnu::always_inline]] inline int64_t gap_to(const std::byte* address, int64_t alignment) {
  return static_cast<int64_t>(-reinterpret_cast<uintptr_t>(address) %
                              static_cast<uintptr_t>(alignment));
}

// How far ahead a stream is prefetched: about as many lines as a core can have on their way.
inline constexpr int64_t kPrefetchedBytes = 1024;

// Asks for a line in the cache of this level. The address need not be valid.
template <int kLevel, class Offset>
[[gnu::always_inline]] inline void prefetch(const std::byte* base, Offset offset) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(base) + static_cast<uintptr_t>(offset);
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 4 - kLevel);
}

// The bits of a COMPLEX128.
using Bits128 = uint64_t __attribute__((vector_size(16)));

// Copies from one T's worth of bytes up to two, as two moves that overlap.
template <class T>
[[gnu::always_inline]] inline void copy_ends(std::byte* to, const std::byte* from, int64_t bytes) {
  const int64_t last = bytes - int64_t{sizeof(T)};
  std::memcpy(to, from, sizeof(T));
  std::memcpy(to + last, from + last, sizeof(T));
}

// Any non-zero byte is true, which C++'s bool does not allow.
struct Boolean {
  uint8_t byte;
};

template <class Real>
struct Complex {
  Real real;
  Real imaginary;
};

inline bool is_element_size(int64_t size) { return size <= 16 && (size & (size - 1)) == 0; }
// Whether a vector can have lanes of this size.
inline bool is_lane_size(int64_t size) { return size <= 8 && is_element_size(size); }

// Calls `visit` with a zero of the unsigned type that has this size.
template <class Visit>
[[gnu::always_inline]] inline auto with_size(int64_t size, Visit visit) {
  switch (size) {
    case 1:
      return visit(uint8_t{});
    case 2:
      return visit(uint16_t{});
    case 4:
      return visit(uint32_t{});
    case 8:
      return visit(uint64_t{});
    default:
      return visit(Bits128{});
  }
}

}  // namespace openaclnn::cpu
