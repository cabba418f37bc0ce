// Gradients that may be given the result of an in-place activation instead of its input.
#include "cpu/maths/generated/activation.h"
#include "cpu/maths/generated/piecewise.h"
#include "ops/elementwise.h"
#include "ops/generated/activation.h"

namespace openaclnn {
namespace {

// With a negative slope, a result does not tell which side of 0 its input was on.
Status check_gradient(const Plan& plan, bool is_result, const char* name, const Scalar& slope) {
  TRY(require_pointwise(plan, ResultType::common));
  if (is_result && slope.to_double() < 0)
    return invalid("{} is {}, but for a gradient from the result it must not be negative", name,
                   slope);
  return kOk;
}

}  // namespace

Status EluBackward::check() const { return check_gradient(plan, is_result, "alpha", alpha); }

Status EluBackward::run() const {
  return run_elementwise(plan,
                         is_result ? cpu::kEluGradientFromResultTSSST : cpu::kEluGradientTSSST,
                         ResultType::common);
}

Status LeakyReluBackward::check() const {
  return check_gradient(plan, self_is_result, "negativeSlope", negative_slope);
}

Status LeakyReluBackward::run() const {
  return run_elementwise(plan, cpu::kLeakyReluGradientTTS, ResultType::common);
}

}  // namespace openaclnn
