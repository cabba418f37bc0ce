// What gathers and scatters do with the elements of a run.
#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "ops/indexing/run.h"

namespace openaclnn {

// The values are those of Scatter's `reduce`.
enum class Combine : uint8_t { assign, add, multiply };

// The two sides do not overlap.
using RunKernel = void (*)(std::byte* to, const std::byte* from, const IndexedRun& run);

// From the tensor to the list.
RunKernel find_gather_kernel(int64_t size);
// From the list to the tensor. What adds or multiplies is real, and no 16-bit float.
RunKernel find_scatter_kernel(DType dtype, Combine combine);

// From a tensor of 16-bit floats to one of FLOAT with the same strides, and back.
RunKernel find_widening_kernel(DType half);
RunKernel find_narrowing_kernel(DType half);

}  // namespace openaclnn
