// Put's innermost loops. They are plain C++ on every processor: scatter instructions are no
// faster, and cannot accumulate duplicates.
#pragma once

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// Prefetching suits a target that is beyond the core's own caches.
ScatterKernel find_scatter(DType dtype, bool accumulate, int64_t index_size, bool prefetching);

}  // namespace openaclnn::cpu
