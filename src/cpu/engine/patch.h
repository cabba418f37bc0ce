// Chooses the kernels for the two innermost loops.
#pragma once

#include "cpu/engine/transform.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// A patch of one row.
inline Patch row_patch(std::byte* dst, const std::byte* src, Loop row, int64_t size, bool stream) {
  return {dst, src, row, {1, 0, 0}, size, stream};
}

// Both may use a buffer, so they take at most kMaxTileBytes. More is allowed of one row, of rows
// with no gaps on either side, and of pixels shorter than a cache line or a weave that are not
// streamed.
void copy_patch(const Kernels& kernels, const Patch& patch);
void weave(const Kernels& kernels, const Weave& job);

// Whether such rows are transformed where they are, with no buffer.
bool needs_no_packing(const Loop& row, const Transform& transform);

// `patch.size` is the destination's. If it needs packing, neither side holds more than
// kMaxTileBytes.
void transform_patch(const Kernels& kernels, const Transform& transform, const Patch& patch);

}  // namespace openaclnn::cpu
