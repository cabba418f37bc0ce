#include "cpu/dense/assign.h"
#include "ops/creation/element.h"
#include "ops/generated/creation.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

// As in PyTorch, an expanded tensor can be filled.
Status require_fillable(const Plan& plan, const Operand& target) {
  TRY(require_supported_dtype(plan, target));
  if (!target->may_coincide || !unexpanded(*target).may_coincide) return kOk;
  return invalid(
      "{} has shape {} and strides {}, so its elements may coincide, but may do so only by a "
      "stride of 0",
      target.name(), Shape{target->axes()}, Shape{target->axes(), &Axis::stride});
}

}  // namespace

Status InplaceOne::check() const { return require_fillable(plan, self_ref); }

Status InplaceOne::run() const {
  cpu::fill(unexpanded(*self_ref), whole_number(1));
  return kOk;
}

Status InplaceFillScalar::check() const {
  TRY(require_fillable(plan, self_ref));
  return require_convertible({"value"}, value, self_ref->dtype);
}

Status InplaceFillScalar::run() const {
  cpu::fill(unexpanded(*self_ref), value);
  return kOk;
}

Status InplaceFillTensor::check() const {
  TRY(require_fillable(plan, self_ref));
  TRY(require_supported_dtype(plan, value));
  return require_one_element(value);
}

Status InplaceFillTensor::run() const {
  cpu::fill(unexpanded(*self_ref), Scalar(value->first(), value->dtype));
  return kOk;
}

}  // namespace openaclnn
