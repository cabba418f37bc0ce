// The operands of a Stack step, and the ways to write the slices of its output together.
#pragma once

#include <array>
#include <span>

#include "core/view.h"
#include "cpu/engine/pass.h"
#include "cpu/engine/transform.h"

namespace openaclnn::cpu {

// No input overlaps the output, which is not empty.
struct Stacking {
  Stacking(std::span<const View> tensors, size_t axis, DType common_dtype, const View& output);
  Stacking(const Stacking&) = delete;

  Transform transform_for(const View& input, const Pass& pass) const {
    return Transform::cast(pass.kernels, input.dtype, common, out.dtype);
  }

  std::span<const View> inputs;
  const View& out;
  DType common;
  int64_t slice_stride;  // In elements; 0 for a single input.
  int64_t traffic = 0;
  int64_t widest = out.size;  // Of the elements on either side.
  bool any_strided = false;  // Of the inputs.
  bool any_cast = false;
  std::array<Axis, kMaxRank> slice_axes;
  View first_slice;
};

// For an output that is a transposition of the inputs, in short pieces. False, with nothing
// written, for any other.
bool try_weave(const Stacking& stacking, const Pass& pass);

// For any strides. Each block of the output is finished before the next is begun.
void stack_by_blocks(const Stacking& stacking, const Pass& pass);

}  // namespace openaclnn::cpu
