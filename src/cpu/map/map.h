// `map`: each element of a result, from the same element of any number of inputs.
#pragma once

#include <span>

#include "core/scalar.h"
#include "core/view.h"
#include "cpu/maths/maths.h"

namespace openaclnn::cpu {

// One of the two is empty.
struct MapInput {
  Views tensors = {};  // One for each output, all of one real type. They are broadcast.
  std::span<const Scalar> scalars = {};  // One for each output, or one for all.
};

// Computes each of `outputs` in the real type `result`, and casts that to their one type. An output
// is contiguous and has as many elements as its result, or has its shape but for extents of 1.
//
// A predicate converts its inputs to `result`, and gives BOOL. A mask is converted to BOOL.
//
// It keeps the rule of core/overlap.h. If it throws std::bad_alloc, it has written nothing.
void map(const MapMaths& maths, DType result, std::span<const MapInput> inputs, Views outputs);

}  // namespace openaclnn::cpu
