// For an operator whose result has a shape that depends on the data: `sets_shape` in the spec.
#pragma once

#include "core/extents.h"
#include "core/plan.h"

namespace openaclnn {

// Makes the caller's descriptor of `out`, which is contiguous, a row-major view of this shape. It
// fails if that descriptor is dead, so it comes just before the first write.
Status set_shape(const Operand& out, const Extents& shape);

}  // namespace openaclnn
