#include "cpu/dense/dense.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/logic.h"
#include "ops/elementwise.h"
#include "ops/generated/comparison.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Status require_tolerance(const char* name, double tolerance) {
  return tolerance >= 0 ? kOk : invalid("{} is {}, but must be 0 or more", name, tolerance);
}

}  // namespace

Status IsClose::check() const {
  TRY(require_pointwise(plan, ResultType::boolean));
  TRY(require_same_dtype(ACLNN_ERR_PARAM_INVALID, {"other"}, *other, {"self"}, *self));
  TRY(require_tolerance("rtol", rtol));
  return require_tolerance("atol", atol);
}

Status IsClose::run() const {
  const Scalar relative(&rtol, ACL_DOUBLE);
  const Scalar absolute(&atol, ACL_DOUBLE);
  const Scalar nans_are_equal(&equal_nan, ACL_BOOL);
  // As in PyTorch, integers are measured in FLOAT unless there is no tolerance.
  if (rtol == 0 && atol == 0 && info(self->dtype).type_class != TypeClass::floating) {
    cpu::map(cpu::kEqualTT, self->dtype, {self, other}, out);
  } else {
    cpu::map(cpu::kCloseTTSSS, cpu::computed_type(self->dtype),
             {self, other, relative, absolute, nans_are_equal}, out);
  }
  return kOk;
}

}  // namespace openaclnn
