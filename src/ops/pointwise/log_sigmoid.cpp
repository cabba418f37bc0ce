// The forms of LogSigmoid that have a buffer. The gradient needs only the input, so neither uses
// it.
#include "cpu/map/map.h"
#include "cpu/maths/generated/activation.h"
#include "ops/elementwise.h"
#include "ops/generated/activation.h"
#include "ops/rules.h"

namespace openaclnn {

Status LogSigmoidForward::check() const {
  TRY(require_pointwise(plan, ResultType::common));
  return describe_unused(self->dtype, buffer);
}

Status LogSigmoidForward::run() const {
  return run_elementwise(plan, cpu::kLogSigmoidT, ResultType::common);
}

Status LogSigmoidBackward::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_dtype_of(self, grad_output));
  TRY(require_broadcastable_to(grad_output, Extents(*self)));
  return require_result(self->dtype, Extents(*self), out);
}

Status LogSigmoidBackward::run() const {
  cpu::map(cpu::kLogSigmoidGradientTT, self->dtype, {grad_output, self}, out);
  return kOk;
}

}  // namespace openaclnn
