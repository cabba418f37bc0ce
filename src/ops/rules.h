// Rules that several operators have.
#pragma once

#include "core/chip.h"
#include "core/extents.h"
#include "core/inference.h"
#include "core/plan.h"
#include "core/status.h"

namespace openaclnn {

// The rank that the vendor's kernels go up to.
inline constexpr int kMaxKernelRank = 8;

// These two name the first operand that breaks the rule.
[[gnu::cold]] Status refuse_dtype(const Operands& operands, DTypeSet allowed, const Chip* chip);
[[gnu::cold]] Status refuse_rank(int32_t code, const Operands& operands, int max_rank);

// With a chip, `allowed` is what that chip has.
inline Status require_dtype(const Operands& operands, DTypeSet allowed,
                            const Chip* chip = nullptr) {
  return operands.traits().dtypes().without(allowed).empty()
             ? kOk
             : refuse_dtype(operands, allowed, chip);
}

Status require_on_chip(const Operands& operands, const Page& page, const Chip& chip);

// Those of the spec, for an operator with a page.
inline Status require_dtype_of_page(const Plan& plan, const Operands& operands) {
  TRY(require_dtype(operands, plan.op().types));
  return plan.chip != nullptr ? require_on_chip(operands, *plan.op().page, *plan.chip) : kOk;
}

// Those of the spec, for any other. The message tells an invalid type from one that we lack.
Status require_supported_dtype(const Plan& plan, const Operands& operands);
Status require_supported_dtype(const Plan& plan, Label label, DType dtype);
Status require_real(Label label, const Scalar& scalar);

// A result may go into any type that is not of a lower class.
Status require_castable(DType result, Label label, DType out);
// It may also gain or lose extents of 1.
Status require_result_shape(int32_t code, std::span<const Axis> result, Label label,
                            const View& out);

Status require_result_shape(const Extents& result, const Operand& out);
// Both, for an output that may be absent.
Status require_result(DType dtype, const Extents& shape, const Operand& out);

// The three rules above describe an output that has been omitted: see core/inference.h. One that
// they do not apply to is described by these, which do nothing to an output that is given or
// absent.
Status describe_omitted(DType dtype, const Extents& shape, Label label, const View& out);
inline Status describe_omitted(DType dtype, const Extents& shape, const Operand& out) {
  return out && out->lacks_shape ? describe_omitted(dtype, shape, {out.name()}, *out) : kOk;
}
// For a required output that the call leaves alone.
inline Status describe_unused(DType dtype, const Operand& out) {
  return describe_omitted(dtype, {0}, out);
}
// For an output that the inputs do not determine: `not_inferred` in the spec.
Status require_given(const Operands& out);

// For a tensor that we do not implement. A client may pass an empty one for none.
Status require_absent(const Operand& operand);

// For an input, which may be absent.
Status require_shape(const Operand& input, const Extents& shape);
Status require_rank_between(const Operand& input, int lowest, int highest);
Status require_broadcastable_to(const Operand& input, const Extents& shape);

// The position of a dimension that may count from the end. Rank 0 has one, as in PyTorch.
Status find_axis(Label label, int64_t dim, const View& view, size_t& axis);
// A bit for each of `dims`, which differ.
Status find_axes(const char* name, std::span<const int64_t> dims, const View& view, uint32_t& axes);

inline Status require_rank(int32_t code, const Operands& operands, int max_rank) {
  return operands.traits().any_rank_above(max_rank) ? refuse_rank(code, operands, max_rank) : kOk;
}

inline Status require_same_dtype(int32_t code, Label label, const View& view, Label other_label,
                                 const View& other) {
  if (view.dtype == other.dtype) return kOk;
  return of_kind(OPENACLNN_ERROR_TYPE, fail(code, "{} has dtype {}, but needs that of {}, {}",
                                            label, view.dtype, other_label, other.dtype));
}

}  // namespace openaclnn
