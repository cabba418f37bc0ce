// A strided view of memory, with what rules and kernels ask of it worked out once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/dtype.h"
#include "openaclnn/openaclnn.h"

namespace openaclnn {

inline constexpr size_t kMaxRank = OPENACLNN_MAX_RANK;

// No processor maps more, and below it no sum of an address and a span can wrap.
inline constexpr uintptr_t kAddressLimit = uintptr_t{1} << 57;

struct Axis {
  int64_t extent;
  int64_t stride;  // In elements.
};

// With no strides, the layout is row-major.
inline void lay_out(std::span<Axis> axes, std::span<const int64_t> extents,
                    const int64_t* strides) {
  uint64_t row_major = 1;  // It can wrap only in a view that is empty or refused.
  for (size_t i = axes.size(); i-- > 0;) {
    axes[i] = {extents[i], strides != nullptr ? strides[i] : static_cast<int64_t>(row_major)};
    row_major *= static_cast<uint64_t>(extents[i]);
  }
}

// The addresses from `begin` up to `end`.
struct ByteRange {
  uintptr_t begin;
  uintptr_t end;

  static ByteRange at(const void* start, size_t size) {
    const auto begin = reinterpret_cast<uintptr_t>(start);
    return {begin, begin + size};
  }
  bool meets(ByteRange other) const { return begin < other.end && other.begin < end; }
};

// It owns neither its data nor its axes. Once measure() has accepted it, no arithmetic on its
// positions can overflow.
struct View {
  std::byte* data;  // The start of the storage.
  const Axis* axis_array;
  const aclTensor* origin;  // The descriptor that it was made from, which may be dead by now.
  int64_t offset;  // In elements.

  int64_t count;
  int64_t lowest_byte;  // From `data`; with `end_byte`, 0 for an empty view.
  int64_t end_byte;

  DType dtype;
  uint8_t rank;
  uint8_t size;  // Bytes per element: 0 for the 4-bit types.
  uint8_t alignment;
  bool contiguous : 1;  // Row-major with no gaps.
  bool may_coincide : 1;  // Two positions may share an address.
  bool leaves_storage : 1;  // Its storage dims leave out its offset, so they do not bound it.
  bool lacks_shape : 1;  // These two are for core/inference.h.
  bool lacks_dtype : 1;

  bool empty() const { return count == 0; }
  std::span<const Axis> axes() const { return {axis_array, rank}; }
  // It can overflow for a view whose elements coincide.
  int64_t bytes() const { return count * size; }
  std::byte* first() const { return data + offset * size; }

  ByteRange range() const {
    const auto start = reinterpret_cast<uintptr_t>(data);
    return {start + static_cast<uintptr_t>(lowest_byte), start + static_cast<uintptr_t>(end_byte)};
  }

  bool is_aligned() const { return (reinterpret_cast<uintptr_t>(data) & (alignment - 1U)) == 0; }
  // Whether it has elements, but no address that they could be at.
  bool is_misplaced() const {
    const bool in_reach =
        reinterpret_cast<uintptr_t>(data) - 1 < kAddressLimit && range().end <= kAddressLimit;
    return !(in_reach && is_aligned()) && !empty();
  }
};

using Views = std::span<const View>;

// Whether each row-major position of `a` has the address of that position in `b`.
bool same_elements(const View& a, const View& b);

inline bool same_shape(std::span<const Axis> a, std::span<const Axis> b) {
  return std::ranges::equal(a, b, {}, &Axis::extent, &Axis::extent);
}

// The same, once extents of 1 are dropped from both.
bool same_shape_but_for_ones(std::span<const Axis> a, std::span<const Axis> b);

// Writes as "[2, 3]".
struct Shape {
  std::span<const Axis> axes;
  int64_t Axis::* field = &Axis::extent;
};
void write(Text& text, Shape shape);

}  // namespace openaclnn
