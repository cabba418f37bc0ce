// Transposing between groups of loops. Where the adjacent elements on one side span several short
// loops, as when the axes of an image are reversed, no two loops would fill vectors by themselves.
#pragma once

#include "cpu/engine/nest.h"
#include "cpu/engine/tiling.h"

namespace openaclnn::cpu {

// Copies a share of the tiles, which hold at most kMaxTileBytes unless their rows are plain. False,
// with nothing done, for a nest of another kind.
bool try_crossing(const Nest& nest, const TileExtents& tile, int64_t size, const Pass& pass,
                  Share share);

}  // namespace openaclnn::cpu
