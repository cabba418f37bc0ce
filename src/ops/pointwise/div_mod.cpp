// Division whose mode chooses the rounding, and with it the type of the result.
#include "cpu/maths/generated/arithmetic.h"
#include "cpu/maths/generated/rounding.h"
#include "ops/elementwise.h"
#include "ops/generated/pointwise.h"

namespace openaclnn {
namespace {

struct Division {
  ResultType result;
  const cpu::MapMaths* by_tensor;
  const cpu::MapMaths* by_scalar;
};

// By mode.
constexpr Division kDivisions[] = {
    {ResultType::floating, &cpu::kDivTT, &cpu::kDivTS},
    {ResultType::not_bool, &cpu::kTruncatedQuotientTT, &cpu::kTruncatedQuotientTS},
    {ResultType::not_bool, &cpu::kFlooredQuotientTT, &cpu::kFlooredQuotientTS}};

Status check_division(const Plan& plan, int32_t mode) {
  if (mode < 0 || mode >= std::ssize(kDivisions))
    return invalid("mode is {}, but must be 0 (none), 1 (trunc) or 2 (floor)", mode);
  return require_pointwise(plan, kDivisions[mode].result);
}

Status divide_by_tensor(const Plan& plan, int32_t mode) {
  const cpu::MapMaths* maths = kDivisions[mode].by_tensor;
  // PyTorch rounds the quotient of 16-bit floats before it truncates, unless it divides by a
  // number.
  const View& other = plan[1][0];
  if (maths == &cpu::kTruncatedQuotientTT && plan[0][0].dtype == other.dtype &&
      other.end_byte - other.lowest_byte > other.size) {
    if (other.dtype == ACL_FLOAT16) maths = &cpu::kTruncatedFloat16QuotientTT;
    if (other.dtype == ACL_BF16) maths = &cpu::kTruncatedBFloat16QuotientTT;
  }
  return run_elementwise(plan, *maths, kDivisions[mode].result);
}

Status divide_by_scalar(const Plan& plan, int32_t mode) {
  return run_elementwise(plan, *kDivisions[mode].by_scalar, kDivisions[mode].result);
}

}  // namespace

Status DivMod::check() const { return check_division(plan, mode); }
Status DivMod::run() const { return divide_by_tensor(plan, mode); }

Status DivMods::check() const { return check_division(plan, mode); }
Status DivMods::run() const { return divide_by_scalar(plan, mode); }

Status InplaceDivMod::check() const { return check_division(plan, mode); }
Status InplaceDivMod::run() const { return divide_by_tensor(plan, mode); }

Status InplaceDivMods::check() const { return check_division(plan, mode); }
Status InplaceDivMods::run() const { return divide_by_scalar(plan, mode); }

}  // namespace openaclnn
