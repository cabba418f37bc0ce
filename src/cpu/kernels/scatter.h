// Put's innermost loops. They are plain C++ on every processor: scatter instructions are no
// faster, and cannot accumulate duplicates.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace openaclnn::cpu {

// Adjacent indices, and as many adjacent values.
struct Updates {
  const std::byte* indices;
  int64_t index_size;  // 4 or 8.
  const std::byte* values;
  int64_t count;
};

// Applies updates in order to `limit` adjacent elements. It gives up, returning false, at an index
// outside them: even a caller who changes the indices meanwhile cannot make it write elsewhere.
using ScatterKernel = bool (*)(std::byte* target, int64_t limit, const Updates& updates);

// With `prefetch`, it asks for each element early, which pays only outside the caches.
ScatterKernel find_scatter(DType dtype, bool accumulate, int64_t index_size, bool prefetch);

// Copies the updates whose index is in [begin, end) to the two buffers, with INT64 indices.
Updates select_updates(const Updates& updates, int64_t value_size, int64_t begin, int64_t end,
                       std::byte* indices, std::byte* values);

}  // namespace openaclnn::cpu
