// GELU and its gradient, exact or approximated by tanh.
#include "cpu/maths/generated/activation.h"
#include "ops/elementwise.h"
#include "ops/generated/activation.h"

namespace openaclnn {

Status GeluV2::check() const {
  if (approximate != 0 && approximate != 1)
    return invalid("approximate is {}, but must be 0 (none) or 1 (tanh)", approximate);
  return require_pointwise(plan, ResultType::common);
}

Status GeluV2::run() const {
  return run_elementwise(plan, approximate == 0 ? cpu::kGeluT : cpu::kTanhGeluT,
                         ResultType::common);
}

Status GeluBackwardV2::check() const {
  if (approximate != "none" && approximate != "tanh")
    return invalid("approximate is \"{}\", but must be \"none\" or \"tanh\"", approximate);
  return require_pointwise(plan, ResultType::common);
}

Status GeluBackwardV2::run() const {
  return run_elementwise(plan,
                         approximate == "none" ? cpu::kGeluGradientTT : cpu::kTanhGeluGradientTT,
                         ResultType::common);
}

}  // namespace openaclnn
