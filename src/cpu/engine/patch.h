// Chooses the kernel for the two innermost loops.
#pragma once

#include <cstdlib>

#include "cpu/engine/thresholds.h"
#include "cpu/engine/transform.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// A patch of one row.
inline Patch row_patch(std::byte* dst, const std::byte* src, Loop row, int64_t size, bool stream) {
  return {dst, src, row, {1, 0, 0}, size, stream};
}

// Whether `outer` moves through the source in smaller steps than a row of the destination does.
inline bool transposes(const Loop& row, const Loop& outer) {
  return outer.extent > 1 && outer.src_step != 0 &&
         std::abs(outer.src_step) < std::abs(row.src_step);
}

// Whether so many rows, this far apart, would evict each other from the first-level cache.
inline bool conflict(int64_t rows, int64_t pitch) {
  constexpr int64_t kMoreThanASetHolds = 16;
  return rows >= kMoreThanASetHolds && (pitch & (thresholds().conflicting_pitch - 1)) == 0;
}

// Whether `outer` broadcasts a row that is quicker to copy from the destination than to make again.
inline bool repeats_slow_row(const Loop& row, const Loop& outer, const Transform& transform) {
  const bool gathered = row.src_step != 0 && row.src_step != transform.src_size();
  return outer.extent > 1 && outer.src_step == 0 && row.dst_step == transform.dst_size() &&
         (gathered || !transform.is_copy());
}

// These three may use the thread's tile buffers, and so run under a Pass.

void copy_patch(const Kernels& kernels, const Patch& patch);
void weave(const Kernels& kernels, const Weave& job);

// `patch.size` is the destination's. Unless it is a copy, neither side holds more than
// kMaxTileBytes, not counting the repetitions of a slow row.
void transform_patch(const Kernels& kernels, const Transform& transform, const Patch& patch);

}  // namespace openaclnn::cpu
