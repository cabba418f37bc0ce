// Runs a loop nest in tiles, which are sized for the first-level cache unless they are plain rows,
// and are also the units that threads share out.
#pragma once

#include "cpu/engine/nest.h"
#include "cpu/engine/pass.h"
#include "cpu/engine/transform.h"

namespace openaclnn::cpu {

// The nest is simplified, and is left reordered.
void run_nest(Nest& nest, Transform transform, const Pass& pass, Share share);
// All of it, on several threads if it is large.
void run_nest(Nest& nest, const Transform& transform, const Pass& pass);

}  // namespace openaclnn::cpu
