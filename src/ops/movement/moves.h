// What the operators share that move elements without computing.
#pragma once

#include "core/plan.h"
#include "core/subview.h"

namespace openaclnn {

// 8-bit floats can be moved, but not cast.
Status require_cast_exists(Label label, DType from, DType to);
// As require_result, for a result that may be of 8-bit floats.
Status require_moved_result(DType dtype, const Extents& shape, const Operand& out);

// With extent 1 along each stride of 0.
Subview unexpanded(const View& view);

}  // namespace openaclnn
