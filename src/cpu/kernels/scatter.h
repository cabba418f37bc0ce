// Put's innermost loops. They are plain C++ on every processor: scatter instructions are no
// faster, and cannot accumulate duplicates.
#pragma once

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// Where the target is expected: in the first-level cache, a later one, or none. The further, the
// earlier each element is asked for.
enum class Distance : uint8_t { near, cache, memory };

ScatterKernel find_scatter(DType dtype, bool accumulate, int64_t index_size, Distance distance);

}  // namespace openaclnn::cpu
