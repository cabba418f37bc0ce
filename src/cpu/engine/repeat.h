// Broadcasting rows that are slow to read, as a column is. Each tile gathers them once, and copies
// the rest from what it wrote.
#pragma once

#include "cpu/engine/nest.h"
#include "cpu/engine/pass.h"
#include "cpu/engine/transform.h"

namespace openaclnn::cpu {

// Does a share of the nest. False, with nothing done, for a nest of another kind.
bool try_repeating(const Nest& nest, const Transform& transform, const Pass& pass, Share share);

}  // namespace openaclnn::cpu
