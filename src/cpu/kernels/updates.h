// What Put's kernels work on.
#pragma once

#include <algorithm>
#include <cstdint>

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

// Applies updates in order to `limit` adjacent elements. It gives up, returning false, at an index
// outside them: even a caller who changes the indices meanwhile cannot make it write elsewhere.
using ScatterKernel = bool (*)(std::byte* target, int64_t limit, const Updates& updates);

}  // namespace openaclnn::cpu
