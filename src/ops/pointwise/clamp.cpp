// Clamp and ClampTensor, either of whose bounds may be absent.
#include "cpu/maths/generated/arithmetic.h"
#include "cpu/maths/generated/piecewise.h"
#include "ops/elementwise.h"
#include "ops/generated/selection.h"

namespace openaclnn {
namespace {

Status check_clamp(const Plan& plan, bool has_bound) {
  if (!has_bound) return invalid("min and max are both NULL, but one bound is needed");
  return require_pointwise(plan, ResultType::common);
}

}  // namespace

Status Clamp::check() const { return check_clamp(plan, min != nullptr || max != nullptr); }

Status Clamp::run() const {
  const cpu::MapMaths& one_sided = min != nullptr ? cpu::kMaximumTS : cpu::kMinimumTS;
  const bool has_both = min != nullptr && max != nullptr;
  return run_elementwise(plan, has_both ? cpu::kClampTSS : one_sided, ResultType::common);
}

Status ClampTensor::check() const { return check_clamp(plan, min || max); }

Status ClampTensor::run() const {
  const cpu::MapMaths& one_sided = min ? cpu::kMaximumTT : cpu::kMinimumTT;
  return run_elementwise(plan, min && max ? cpu::kClampTTT : one_sided, ResultType::common);
}

}  // namespace openaclnn
