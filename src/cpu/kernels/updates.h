// What Put's kernels work on.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "cpu/kernels/element.h"

namespace openaclnn::cpu {

// Adjacent INT32 or INT64 indices.
struct Indices {
  const std::byte* first;
  int64_t size;

  int64_t operator[](int64_t i) const {
    return size == 8 ? load<int64_t>(first, i) : load<int32_t>(first, i);
  }
};

// The positions from `lowest` to `highest`, both included.
struct Bounds {
  int64_t lowest;
  int64_t highest;

  static constexpr Bounds none() { return {INT64_MAX, INT64_MIN}; }
  int64_t count() const { return highest - lowest + 1; }
  bool contains(Bounds other) const { return lowest <= other.lowest && other.highest <= highest; }
  bool meets(Bounds other) const {
    return std::max(lowest, other.lowest) <= std::min(highest, other.highest);
  }
  void include(Bounds other) {
    *this = {std::min(lowest, other.lowest), std::max(highest, other.highest)};
  }
};

// Indices, and as many adjacent values.
struct Updates {
  Indices indices;
  const std::byte* values;
  int64_t value_size;
  int64_t count;
};

// The positions that one thread updates, and buffers as long as the updates that it picks from.
struct Ownership {
  Bounds positions;
  std::byte* indices;
  int64_t index_size;  // 8, or 4 if every index fits that, owned or not.
  std::byte* values;
};

// An axis of a view whose positions and distances are all below 2^31. Negative strides wrap.
struct NarrowAxis {
  NarrowAxis() = default;
  NarrowAxis(uint32_t extent, uint32_t stride, uint32_t outer_stride)
      : jump(outer_stride - extent * stride),
        shift(static_cast<int>(std::bit_width(extent - 1))),
        reciprocal(static_cast<uint32_t>((uint64_t{1} << (31 + shift)) / extent + 1)) {}

  uint32_t jump;  // From past its end to where it starts again.
  // position / extent is position * reciprocal >> (31 + shift).
  int shift;
  uint32_t reciprocal;
};

struct NarrowAxes {
  std::span<const NarrowAxis> inner;  // All but the outermost, innermost first.
  uint32_t stride;  // Of the innermost.
  uint32_t first;  // The distance of position 0.
};

// Applies updates in order to `limit` adjacent elements. It gives up, returning false, at an index
// outside them: even a caller who changes the indices meanwhile cannot make it write elsewhere.
using ScatterKernel = bool (*)(std::byte* target, int64_t limit, const Updates& updates);

}  // namespace openaclnn::cpu
