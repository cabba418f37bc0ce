// Chooses the kernels for the two innermost loops.
#pragma once

#include <algorithm>

#include "cpu/engine/transform.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// A patch of one row.
inline Patch row_patch(std::byte* dst, const std::byte* src, Loop row, int64_t size, bool stream) {
  return {dst, src, row, {1, 0, 0}, size, stream};
}

// Whether one of the two loops covers less than a cache line, as the channels of a pixel do.
inline bool has_short_side(const Loop& first, const Loop& second, int64_t size) {
  return std::min(first.extent, second.extent) * size < kCacheLine;
}

// These two may use a buffer, and so take at most kMaxTileBytes. The exceptions are one row, rows
// with no gaps on either side, a destination with gaps, and, if they are not streamed, any weave
// and a patch that has a short side and no gaps along one loop of its source.
void copy_patch(const Kernels& kernels, const Patch& patch);
void weave(const Kernels& kernels, const Weave& job);

// Whether such rows are transformed where they are, with no buffer.
bool needs_no_packing(const Loop& row, const Transform& transform);

// `patch.size` is the destination's. If it needs packing, neither side holds more than
// kMaxTileBytes.
void transform_patch(const Kernels& kernels, const Transform& transform, const Patch& patch);

}  // namespace openaclnn::cpu
