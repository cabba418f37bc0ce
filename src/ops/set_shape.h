// For an operator whose result has a shape that depends on the data: `sets_shape` in the spec.
#pragma once

#include "core/extents.h"
#include "core/plan.h"

namespace openaclnn {

// For `check`: such an output is contiguous, unless it is absent.
Status require_packed(const Operand& out);

// Makes the caller's descriptor of `out` a row-major view of this shape. It fails if that has more
// elements or the descriptor is dead, so it comes just before the first write.
Status set_shape(const Operand& out, const Extents& shape);
// The same refusals, for an operator with several such outputs to make before it sets any.
Status require_settable(const Operand& out, const Extents& shape);

// Casts a result into the first elements of `out`.
void write_packed(const View& result, const Operand& out);

}  // namespace openaclnn
