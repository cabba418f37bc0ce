// What the operators share that move elements without computing.
#pragma once

#include "core/plan.h"
#include "core/subview.h"

namespace openaclnn {

// 8-bit floats can be moved, but not cast.
Status require_cast_exists(Label label, DType from, DType to);
// As require_result, for a result that may be of 8-bit floats.
Status require_moved_result(DType dtype, const Extents& shape, const Operand& out);

Status require_dtype_of(const Operand& model, const Operand& other);
Status require_single_element(const Operand& operand);
Status require_at_least(Label label, int64_t value, int64_t lowest);

// That of a `dim` which find_axis has accepted, in a view that has axes.
inline size_t checked_axis(int64_t dim, const View& view) {
  return static_cast<size_t>(dim < 0 ? dim + view.rank : dim);
}

// With extent 1 along each stride of 0.
Subview unexpanded(const View& view);
// Where PyTorch lets a tensor of rank 0 have an axis, it counts as a vector of one element.
Subview at_least_vector(const View& view);

}  // namespace openaclnn
