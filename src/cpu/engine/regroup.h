// Transforming a permutation of short loops. Copies have many more ways to do those quickly, so
// each tile is first copied to a buffer, in the order of the destination.
#pragma once

#include "cpu/engine/nest.h"
#include "cpu/engine/tiling.h"
#include "cpu/engine/transform.h"

namespace openaclnn::cpu {

// Does a share of the tiles. If their rows are shorter than a cache line, they hold at most
// kMaxTileBytes. False, with nothing done, if patches of the first loop and `partner` are as fast.
bool try_regrouping(const Nest& nest, const Extents& tile, size_t partner,
                    const Transform& transform, const Pass& pass, Share share);

}  // namespace openaclnn::cpu
