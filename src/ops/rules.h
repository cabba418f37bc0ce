// Rules that several operators have.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "core/chip.h"
#include "core/extents.h"
#include "core/inference.h"
#include "core/plan.h"
#include "core/status.h"
#include "core/subview.h"

namespace openaclnn {

// The rank that the vendor's kernels go up to.
inline constexpr int kMaxKernelRank = 8;

inline constexpr DTypeSet kRealTypes = {ACL_BOOL,  ACL_INT8,    ACL_INT16, ACL_INT32, ACL_INT64,
                                        ACL_UINT8, ACL_FLOAT16, ACL_BF16,  ACL_FLOAT, ACL_DOUBLE};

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

inline Status require_index_dtype(const Operands& index) {
  return require_dtype(index, {ACL_INT32, ACL_INT64});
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
Status require_supported_dtypes(const Plan& plan, std::initializer_list<Operand> inputs);
Status require_dtype_of(const Operand& model, const Operand& other);

// For a number among the arguments. NaN breaks the last.
Status require_real(Label label, const Scalar& scalar);
Status require_at_least(Label label, int64_t value, int64_t lowest);
Status require_between(Label label, int64_t value, int64_t lowest, int64_t highest);
Status require_not_negative(Label label, double value);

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

// An `outputMask` has an entry for each of three gradients. One that it asks for must be given.
Status require_output_mask(std::span<const uint8_t> mask);
Status require_gradient(std::span<const uint8_t> mask, size_t entry, DType dtype,
                        const Extents& shape, const Operand& gradient);

// For a tensor that we do not implement. A client may pass an empty one for none.
Status require_absent(const Operand& operand);

// For an input, which may be absent.
Status require_shape(const Operand& input, const Extents& shape);
Status require_rank_between(const Operand& input, int lowest, int highest);
Status require_broadcastable_to(const Operand& input, const Extents& shape);

// What two inputs are broadcast to. Like an operand's, that shape may not ask for unbounded work.
Status find_broadcast_shape(const Operand& a, const Operand& b, Extents& shape);

// As in PyTorch, a tensor of rank 0 has one axis, like a vector of one element.
Subview at_least_vector(const View& view);
// `dim` names an axis, and may count from the end.
Status require_axis(Label label, int64_t dim, const View& view);
// The position of one that has passed.
inline size_t checked_axis(int64_t dim, const View& view) {
  return static_cast<size_t>(dim < 0 ? dim + std::max<int64_t>(view.rank, 1) : dim);
}
// A bit for each of `dims`, which differ.
Status find_axes(const char* name, std::span<const int64_t> dims, const View& view, uint32_t& axes);

inline Status require_rank(int32_t code, const Operands& operands, int max_rank) {
  return operands.traits().any_rank_above(max_rank) ? refuse_rank(code, operands, max_rank) : kOk;
}

inline Status require_one_element(int32_t code, Label label, const View& view) {
  if (view.count == 1) return kOk;
  return fail(code, "{} has {} elements, but needs exactly 1", label, view.count);
}

inline Status require_one_element(const Operand& operand) {
  return require_one_element(ACLNN_ERR_PARAM_INVALID, {operand.name()}, *operand);
}

inline Status require_same_dtype(int32_t code, Label label, const View& view, Label other_label,
                                 const View& other) {
  if (view.dtype == other.dtype) return kOk;
  return of_kind(OPENACLNN_ERROR_TYPE, fail(code, "{} has dtype {}, but needs that of {}, {}",
                                            label, view.dtype, other_label, other.dtype));
}

}  // namespace openaclnn
