#include "cpu/dense/dense.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/logic.h"
#include "ops/elementwise.h"
#include "ops/generated/comparison.h"
#include "ops/rules.h"

namespace openaclnn {

Status IsClose::check() const {
  TRY(require_pointwise(plan, ResultType::boolean));
  TRY(require_dtype_of(self, other));
  TRY(require_not_negative({"rtol"}, rtol));
  return require_not_negative({"atol"}, atol);
}

Status IsClose::run() const {
  const Scalar relative(&rtol, ACL_DOUBLE);
  const Scalar absolute(&atol, ACL_DOUBLE);
  const Scalar nans_are_equal(&equal_nan, ACL_BOOL);
  // As in PyTorch, integers are measured in FLOAT unless there is no tolerance.
  if (rtol == 0 && atol == 0 && !is_float(self->dtype)) {
    cpu::map(cpu::kEqualTT, self->dtype, {self, other}, out);
  } else {
    cpu::map(cpu::kCloseTTSSS, cpu::computed_type(self->dtype),
             {self, other, relative, absolute, nans_are_equal}, out);
  }
  return kOk;
}

}  // namespace openaclnn
