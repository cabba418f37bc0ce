// The one gather and the one scatter behind the operators that take indices. If they throw
// std::bad_alloc, they have written nothing.
#pragma once

#include "core/function_ref.h"
#include "core/plan.h"
#include "ops/indexing/run_kernels.h"
#include "ops/indexing/selection.h"

namespace openaclnn {

// `list` is contiguous, has the type of the selected elements, and meets no operand.
void gather(const Selection& selection, const View& list);
// `out` is any output that suits the result.
void gather(const Plan& plan, const Selection& selection, const Operand& out);

// Selects from a tensor with the shape of `initial`, whatever its strides.
using Select = FunctionRef<Selection(const View& target)>;

// `out` becomes `initial`, with each element of `source` combined with the one selected for it, in
// row-major order. If `out` is `initial`, no other element is touched. `source` has the shape of
// the selection, may be empty, and is cast to combined_type().
void scatter(const View& initial, Select select, const View& source, Combine combine,
             const View& out);

// 16-bit floats are added and multiplied in FLOAT, and rounded once.
DType combined_type(DType dtype, Combine combine);
// Any type can be assigned, but fewer added or multiplied.
Status require_combinable(const Operand& target, Combine combine);

// The gradient of a gather from a tensor of this shape: the sums of `gradient` over duplicates.
void scatter_gradient(const Extents& shape, DType dtype, Select select, const View& gradient,
                      const View& out);

// Broadcast values let a few indices ask for years of work.
Status require_bounded_updates(const Extents& updates, const Operand& target);

}  // namespace openaclnn
