// Put's innermost loops. They are plain C++ on every processor: scatter instructions are no
// faster, and cannot accumulate duplicates.
#pragma once

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// With `prefetch`, it asks for each element early, which pays only outside the caches.
ScatterKernel find_scatter(DType dtype, bool accumulate, int64_t index_size, bool prefetch);

}  // namespace openaclnn::cpu
