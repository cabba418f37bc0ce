#include "ops/rules.h"

#include <algorithm>
#include <array>

#include "core/broadcast.h"

namespace openaclnn {
namespace {

DTypeSet types_on(Family family, const Page& page) {
  switch (family) {
    case Family::atlas_training_inference:
      return page.atlas_training_inference;
    case Family::atlas_200i_500_a2:
      return page.atlas_200i_500_a2;
    case Family::atlas_a2_a3:
      return page.atlas_a2_a3;
    case Family::ascend_950:
      break;
  }
  return page.ascend_950;
}

const View& first_outside(const Operands& operands, DTypeSet allowed) {
  return *std::ranges::find_if(operands,
                               [&](const View& member) { return !allowed.contains(member.dtype); });
}

Status require_possible_rank(const Extents& result) {
  if (result.size() <= kMaxRank) return kOk;
  return invalid("the result has rank {}, but may have at most {}", result.size(), kMaxRank);
}

Status describe_shape(const Extents& shape, Label label, const View& out) {
  TRY(require_possible_rank(shape));
  infer_shape(out, shape);
  if (!out.lacks_shape) return kOk;
  return invalid("{} would have shape {}, which no tensor can have", label, shape);
}

}  // namespace

Status require_on_chip(const Operands& operands, const Page& page, const Chip& chip) {
  const DTypeSet allowed = types_on(chip.family, page);
  if (allowed.empty()) return invalid("{} (OPENACLNN_SOC) does not have this operator", chip.name);
  return require_dtype(operands, allowed, &chip);
}

Status refuse_dtype(const Operands& operands, DTypeSet allowed, const Chip* chip) {
  const View& view = first_outside(operands, allowed);
  Text where;
  if (chip != nullptr) where.format(" on {} (OPENACLNN_SOC) it", chip->name);
  return bad_type("{} has dtype {}, but{} needs one of {}", operands.label(view), view.dtype,
                  where.view(), allowed);
}

Status require_supported_dtype(const Plan& plan, Label label, DType dtype) {
  // PyTorch computes with these, and refuses the others that an operator lacks.
  constexpr DTypeSet kLacking = {ACL_COMPLEX32, ACL_COMPLEX64, ACL_COMPLEX128,
                                 ACL_UINT16,    ACL_UINT32,    ACL_UINT64};
  const DTypeSet allowed = plan.op().types;
  if (allowed.contains(dtype)) return kOk;
  return kLacking.contains(dtype)
             ? unimplemented("{} has dtype {}, and not one of {}", label, dtype, allowed)
             : bad_type("{} has dtype {}, but needs one of {}", label, dtype, allowed);
}

Status require_supported_dtype(const Plan& plan, const Operands& operands) {
  if (operands.traits().dtypes().without(plan.op().types).empty()) return kOk;
  const View& view = first_outside(operands, plan.op().types);
  return require_supported_dtype(plan, operands.label(view), view.dtype);
}

Status require_supported_dtypes(const Plan& plan, std::initializer_list<Operand> inputs) {
  for (const Operand& input : inputs) TRY(require_supported_dtype(plan, input));
  return kOk;
}

Status require_dtype_of(const Operand& model, const Operand& other) {
  return require_same_dtype(ACLNN_ERR_PARAM_INVALID, {other.name()}, *other, {model.name()},
                            *model);
}

Status require_real(Label label, const Scalar& scalar) {
  return scalar.is_real()
             ? kOk
             : unimplemented("{} has dtype {}, and is no real number", label, scalar.dtype());
}

Status require_at_least(Label label, int64_t value, int64_t lowest) {
  return value >= lowest ? kOk : invalid("{} is {}, but must be at least {}", label, value, lowest);
}

Status require_between(Label label, int64_t value, int64_t lowest, int64_t highest) {
  if (value >= lowest && value <= highest) return kOk;
  return invalid("{} is {}, but must be from {} to {}", label, value, lowest, highest);
}

Status require_not_negative(Label label, double value) {
  return value >= 0 ? kOk : invalid("{} is {}, but must be at least 0", label, value);
}

Status require_castable(DType result, Label label, DType out) {
  if (info(out).type_class == TypeClass::other || !can_cast(result, out))
    return bad_type("{} has dtype {}, to which the result's {} cannot be cast", label, out, result);
  return out != ACL_COMPLEX32 ? kOk : unimplemented("{} has dtype {}", label, out);
}

Status require_result_shape(int32_t code, std::span<const Axis> result, Label label,
                            const View& out) {
  if (out.lacks_shape) [[unlikely]]
    return describe_shape(Extents(result), label, out);
  if (same_shape_but_for_ones(result, out.axes())) return kOk;
  return fail(code, "{} has shape {}, but the result has {}", label, Shape{out.axes()},
              Shape{result});
}

Status require_result_shape(const Extents& result, const Operand& out) {
  TRY(require_possible_rank(result));
  std::array<Axis, kMaxRank> axes;
  std::ranges::transform(result, axes.begin(), [](int64_t extent) { return Axis{extent, 0}; });
  return require_result_shape(ACLNN_ERR_PARAM_INVALID, {axes.data(), result.size()}, {out.name()},
                              *out);
}

Status require_result(DType dtype, const Extents& shape, const Operand& out) {
  if (!out) return kOk;
  infer_dtype(*out, dtype);
  TRY(require_castable(dtype, {out.name()}, out->dtype));
  return require_result_shape(shape, out);
}

Status describe_omitted(DType dtype, const Extents& shape, Label label, const View& out) {
  if (!out.lacks_shape) return kOk;
  infer_dtype(out, dtype);
  return describe_shape(shape, label, out);
}

Status require_given(const Operands& out) {
  if (out.empty() || !out[0].lacks_shape) return kOk;
  return invalid("{} must be given, since the inputs do not determine its shape", out.name());
}

Status require_output_mask(std::span<const uint8_t> mask) {
  return mask.size() == 3 ? kOk : invalid("outputMask has {} entries, but needs 3", mask.size());
}

Status require_gradient(std::span<const uint8_t> mask, size_t entry, DType dtype,
                        const Extents& shape, const Operand& gradient) {
  if (mask[entry] == 0) return kOk;
  if (gradient) return require_result(dtype, shape, gradient);
  return fail(ACLNN_ERR_PARAM_NULLPTR, "{} is NULL, but outputMask[{}] asks for it",
              gradient.name(), entry);
}

Status require_absent(const Operand& operand) {
  const bool is_given = operand && !operand->empty() && !operand->lacks_shape;
  return is_given ? unimplemented("{} is given", operand.name()) : kOk;
}

Status require_shape(const Operand& input, const Extents& shape) {
  if (!input || Extents(*input) == shape) return kOk;
  return invalid("{} has shape {}, but needs {}", input.name(), Shape{input->axes()}, shape);
}

Status require_rank_between(const Operand& input, int lowest, int highest) {
  if (!input || (input->rank >= lowest && input->rank <= highest)) return kOk;
  if (lowest == highest)
    return invalid("{} has rank {}, but needs {}", input.name(), input->rank, lowest);
  return invalid("{} has rank {}, but needs {} to {}", input.name(), input->rank, lowest, highest);
}

Status require_broadcastable_to(const Operand& input, const Extents& shape) {
  const auto fits = [](const Axis& axis, int64_t extent) {
    return axis.extent == extent || axis.extent == 1;
  };
  if (!input || (input->rank <= shape.size() &&
                 std::ranges::equal(input->axes(), std::span(shape).last(input->rank), fits))) {
    return kOk;
  }
  return invalid("{} has shape {}, which cannot be broadcast to {}", input.name(),
                 Shape{input->axes()}, shape);
}

Status find_broadcast_shape(const Operand& a, const Operand& b, Extents& shape) {
  Broadcast both;
  if (!both.include(*a) || !both.include(*b)) {
    return invalid("{} has shape {} and {} has {}, which cannot be broadcast together", a.name(),
                   Shape{a->axes()}, b.name(), Shape{b->axes()});
  }
  shape = Extents(both.axes());
  if (shape.count() <= std::max({int64_t{1} << 32, a->count, b->count})) return kOk;
  return invalid("{} and {} are broadcast to {}, but may give at most 2^32 elements", a.name(),
                 b.name(), shape);
}

Subview at_least_vector(const View& view) {
  return view.rank > 0 ? Subview(view) : Subview(view).unsqueeze(0);
}

Status require_axis(Label label, int64_t dim, const View& view) {
  const int64_t rank = std::max<int64_t>(view.rank, 1);
  if (dim >= -rank && dim < rank) return kOk;
  return bad_index("{} is {}, but for a tensor of rank {} it must be in [{}, {}]", label, dim,
                   view.rank, -rank, rank - 1);
}

Status find_axes(const char* name, std::span<const int64_t> dims, const View& view,
                 uint32_t& axes) {
  axes = 0;
  for (Label label{name, 0}; const int64_t dim : dims) {
    TRY(require_axis(label, dim, view));
    const size_t axis = checked_axis(dim, view);
    if ((axes >> axis & 1) != 0) return invalid("{} names axis {} a second time", label, axis);
    axes |= uint32_t{1} << axis;
    ++label.position;
  }
  return kOk;
}

Status refuse_rank(int32_t code, const Operands& operands, int max_rank) {
  const View& view =
      *std::ranges::find_if(operands, [&](const View& member) { return member.rank > max_rank; });
  return fail(code, "{} has rank {}, but may have at most {}", operands.label(view), view.rank,
              max_rank);
}

}  // namespace openaclnn
