// Choosing the loop that kernels run around the innermost one.
#pragma once

#include <span>

#include "cpu/engine/tiling.h"
#include "cpu/engine/transform.h"

namespace openaclnn::cpu {

struct Partner {
  size_t loop;
  bool is_small;  // Whether the kernel for the two would have too little to do.
};

// For more than two loops.
Partner choose_partner(std::span<const Loop> loops, const Extents& tile,
                       const Transform& transform);

}  // namespace openaclnn::cpu
