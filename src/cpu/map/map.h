// `map`: each element of a result, from the same element of any number of inputs.
#pragma once

#include <initializer_list>
#include <span>

#include "core/scalar.h"
#include "core/view.h"
#include "cpu/maths/maths.h"

namespace openaclnn::cpu {

// It borrows either tensors or scalars.
struct MapInput {
  MapInput() = default;
  MapInput(Views list) : tensors(list) {}
  MapInput(const View& tensor) : tensors(&tensor, 1) {}
  MapInput(const Scalar& scalar) : scalars(&scalar, 1) {}

  Views tensors;  // One for each output, all of one real type. They are broadcast.
  std::span<const Scalar> scalars;  // One for each output, or one for all.
};

// Computes each of `outputs` in the real type `result`, and casts that to their one type. An output
// is contiguous and has as many elements as its result, or has its shape but for extents of 1.
//
// A predicate converts its inputs to `result`, and gives BOOL. A mask is converted to BOOL.
//
// It keeps the rule of core/overlap.h. If it throws std::bad_alloc, it has written nothing.
void map(const MapMaths& maths, DType result, std::span<const MapInput> inputs, Views outputs);

inline void map(const MapMaths& maths, DType result, std::initializer_list<MapInput> inputs,
                Views outputs) {
  map(maths, result, std::span(inputs), outputs);
}

inline void map(const MapMaths& maths, DType result, std::initializer_list<MapInput> inputs,
                const View& out) {
  map(maths, result, std::span(inputs), {&out, 1});
}

}  // namespace openaclnn::cpu
