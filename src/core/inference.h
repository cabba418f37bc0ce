// Outputs that the caller has left out, to learn what they would be. Each stands in the plan as an
// open view. The rule that would compare it with the result gives it that shape or type instead, so
// an operator's check states its result before it looks at an output.
#pragma once

#include "core/extents.h"
#include "core/view.h"

namespace openaclnn {

// The view has room for kMaxRank axes. Until it is told better, it has rank 0.
void open_output(View& view);

// These change only a view that is still open in that respect.
void infer_dtype(const View& out, DType dtype);
// A shape that no view can have is left for the rule to refuse.
void infer_shape(const View& out, const Extents& shape);

}  // namespace openaclnn
