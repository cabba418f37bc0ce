// Put's innermost loops. They are plain C++ on every processor: scatter instructions are no
// faster, and cannot accumulate duplicates.
#pragma once

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// Applies updates in order to `limit` adjacent elements. It gives up, returning false, at an index
// outside them: even a caller who changes the indices meanwhile cannot make it write elsewhere.
using ScatterKernel = bool (*)(std::byte* target, int64_t limit, const Updates& updates);

// With `prefetch`, it asks for each element early, which pays only outside the caches.
ScatterKernel find_scatter(DType dtype, bool accumulate, int64_t index_size, bool prefetch);

}  // namespace openaclnn::cpu
