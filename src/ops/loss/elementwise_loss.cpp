#include "ops/loss/elementwise_loss.h"

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/reductions.h"
#include "cpu/reduce/reduce.h"
#include "ops/creation/element.h"
#include "ops/loss/reduction.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

DType result_type(const ElementwiseLoss& loss) {
  return promote(loss.self->dtype, loss.target->dtype).value_or(loss.self->dtype);
}

// `shape` is that of the loss before it is reduced.
Status check_inputs(const ElementwiseLoss& loss, Extents& shape) {
  TRY(require_loss_reduction(loss.reduction));
  TRY(require_supported_dtype(loss.plan, loss.self));
  if (info(loss.target->dtype).type_class >= TypeClass::floating)
    TRY(require_supported_dtype(loss.plan, loss.target));
  TRY(find_broadcast_shape(loss.self, loss.target, shape));
  for (const Operand* weight : loss.weights) {
    if (weight == nullptr) continue;
    TRY(require_supported_dtype(loss.plan, *weight));
    TRY(require_broadcastable_to(*weight, shape));
  }
  return kOk;
}

// `last` is what a gradient takes besides.
void map_loss(const ElementwiseLoss& loss, const cpu::MapMaths& maths, DType result,
              std::span<const cpu::MapInput> last, const View& out) {
  const Element unit(whole_number(1), result);
  const double option_value = loss.option.value_or(0);
  const Scalar option(&option_value, ACL_DOUBLE);

  std::array<cpu::MapInput, cpu::kMaxMapInputs> inputs = {loss.self, loss.target};
  size_t count = 2;
  for (const Operand* weight : loss.weights) {
    if (weight != nullptr) inputs[count++] = *weight ? cpu::MapInput(*weight) : unit;
  }
  if (loss.option) inputs[count++] = option;
  for (const cpu::MapInput& input : last) inputs[count++] = input;
  cpu::map(maths, result, std::span(inputs).first(count), {&out, 1});
}

cpu::Totals sums_of(const View& terms, cpu::AxisSet axes) {
  return cpu::reduce({cpu::kSum, terms.dtype, axes}, terms);
}

}  // namespace

Status ElementwiseLoss::check(const Operand& out) const {
  Extents shape;
  TRY(check_inputs(*this, shape));
  return require_result(result_type(*this), reduction == kNoReduction ? shape : Extents{}, out);
}

Status ElementwiseLoss::run(const cpu::MapMaths& maths, const View& out) const {
  if (reduction == kNoReduction) {
    map_loss(*this, maths, result_type(*this), {}, out);
    return kOk;
  }
  Extents shape;
  TRY(find_broadcast_shape(self, target, shape));
  const cpu::Temporary terms(cpu::computed_type(result_type(*this)), shape);
  map_loss(*this, maths, terms.dtype, {}, terms);
  double total = sums_of(terms, cpu::kAllAxes).all()[0].real;
  if (reduction == kMeanReduction) total /= static_cast<double>(terms.count);
  cpu::fill(out, Scalar(&total, ACL_DOUBLE));
  return kOk;
}

Status ElementwiseLoss::check_gradient(const Operand& grad_output, const Operand& input,
                                       const Operand& out) const {
  Extents shape;
  TRY(check_inputs(*this, shape));
  TRY(require_supported_dtype(plan, grad_output));
  if (grad_output->count != 1) TRY(require_broadcastable_to(grad_output, shape));
  const bool is_summed = out->lacks_shape || same_shape_but_for_ones(out->axes(), input->axes());
  return require_result(result_type(*this), is_summed ? Extents(*input) : shape, out);
}

Status ElementwiseLoss::run_gradient(const cpu::MapMaths& maths, const View& grad_output,
                                     const View& input, const View& out) const {
  if (out.empty()) return kOk;
  Extents shape;
  TRY(find_broadcast_shape(self, target, shape));
  const double share = reduction == kMeanReduction ? 1 / static_cast<double>(shape.count()) : 1;
  const Scalar share_scalar(&share, ACL_DOUBLE);
  const cpu::MapInput last[] = {grad_output, share_scalar};
  if (out.count == shape.count()) {
    map_loss(*this, maths, result_type(*this), last, out);
    return kOk;
  }

  // The input was broadcast, so each of its elements collects several terms.
  const cpu::Temporary terms(cpu::computed_type(result_type(*this)), shape);
  map_loss(*this, maths, terms.dtype, last, terms);
  const size_t added = shape.size() - input.rank;
  cpu::AxisSet repeated = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (axis < added || input.axes()[axis - added].extent != shape[axis]) repeated |= 1U << axis;
  }
  sums_of(terms, repeated).write(out);
  return kOk;
}

}  // namespace openaclnn
