// Valid shapes and strides, biased to those that kernels treat specially.
#pragma once

#include "model/choices.h"
#include "model/tensor.h"

namespace model {

// A shape of at most `budget` elements.
Dims choose_shape(Choices& choices, int64_t budget, size_t max_rank);

// Some shape of rank 8 or less with as many elements as `shape`.
Dims choose_reshape(Choices& choices, const Dims& shape);

// Whether elements may share an address.
enum class Coincidence { forbidden, allowed };

// Strides, offset, storage dims and format for a shape. `data` is left at 0.
Tensor choose_layout(Choices& choices, const Dims& shape, aclDataType dtype,
                     Coincidence coincidence);

}  // namespace model
