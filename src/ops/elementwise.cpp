#include "ops/elementwise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <forward_list>
#include <vector>

#include "cpu/engine/float_mode.h"
#include "cpu/engine/nest.h"
#include "cpu/map/map.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

TypeClass class_of(DType dtype) { return info(dtype).type_class; }

// As torch.result_type: a tensor of rank 0, and after it a number, counts only where it is of a
// higher class than all that come before.
DType result_dtype(const Plan& plan) {
  DType of_tensors = ACL_BOOL;
  DType of_rank_zero = ACL_BOOL;
  TypeClass of_numbers = TypeClass::boolean;
  for (const Parameter& parameter : plan.parameters()) {
    const Operands operands = plan.operands(parameter);
    if (is_elementwise_input(parameter)) {
      DType& tier = parameter.is_list() || operands[0].rank > 0 ? of_tensors : of_rank_zero;
      tier = promote(tier, operands[0].dtype).value_or(tier);
    } else if (parameter.use == Use::number || parameter.use == Use::modular ||
               parameter.use == Use::exponent) {
      for (const View& view : operands) of_numbers = std::max(of_numbers, class_of(view.dtype));
      for (const Scalar& scalar : parameter.scalars())
        of_numbers = std::max(of_numbers, scalar.type_class());
    }
  }
  const DType common = class_of(of_rank_zero) > class_of(of_tensors) ? of_rank_zero : of_tensors;
  if (plan.op().result == ResultType::floating) of_numbers = TypeClass::floating;
  if (of_numbers <= class_of(common)) return common;
  return of_numbers == TypeClass::floating ? ACL_FLOAT : ACL_INT64;
}

// As in PyTorch, any integer stands for a BOOL, and a negative one subtracts from a UINT8.
bool wraps_as_coefficient(const Scalar& number, DType result) {
  const double value = number.to_double();
  return result == ACL_BOOL || (result == ACL_UINT8 && value < 0 && value >= -UINT8_MAX);
}

Status require_suitable(Label label, const Scalar& number, Use use, DType result) {
  if (use == Use::rounding) {
    const double mode = number.to_double();
    if (mode == 1 || mode == 2 || mode == 3 || mode == 5 || mode == 7) return kOk;
    return unimplemented("{} is {}, and not one of 1, 2, 3, 5, 7", label, number);
  }
  if (use == Use::modular) return kOk;
  if (class_of(result) == TypeClass::floating) {
    const bool overflows =
        result != ACL_DOUBLE && std::isinf(number.to_float()) && !std::isinf(number.to_double());
    if (use != Use::coefficient || !overflows) return kOk;
    return invalid("{} is {}, which does not fit FLOAT", label, number);
  }
  if (!number.is_whole())
    return invalid("{} is {}, but for a result of {} it must be an integer", label, number, result);
  if (!number.fits(result) && !(use == Use::coefficient && wraps_as_coefficient(number, result)))
    return invalid("{} is {}, which does not fit the result's {}", label, number, result);
  if (use == Use::exponent && number.to_int64() < 0)
    return invalid("{} is {}, but a power of {} may not be negative", label, number, result);
  return kOk;
}

Status require_suitable(const Parameter& parameter, std::span<const Scalar> numbers, DType result) {
  for (Label label{parameter.name, parameter.per_member ? 0 : -1}; const Scalar& number : numbers) {
    TRY(require_suitable(label, number, parameter.use, result));
    ++label.position;
  }
  return kOk;
}

std::vector<Scalar> read_numbers(const View& view) {
  std::vector<Scalar> numbers;
  numbers.reserve(static_cast<size_t>(view.count));
  for (cpu::Cursor cursor(view, 0); std::ssize(numbers) < view.count; cursor.advance(1))
    numbers.emplace_back(cursor.address(), view.dtype);
  return numbers;
}

}  // namespace

Status require_input_dtypes(const Plan& plan) {
  constexpr DTypeSet kReal = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_DOUBLE, ACL_INT8,
                              ACL_INT16, ACL_INT32,   ACL_INT64, ACL_UINT8,  ACL_BOOL};
  for (const Parameter& parameter : plan.parameters()) {
    const Operands operands = plan.operands(parameter);
    if (is_elementwise_input(parameter)) TRY(require_supported_dtype(plan, operands));
    if (parameter.use != Use::none) TRY(require_dtype(operands, kReal));
    for (Label label{parameter.name, parameter.per_member ? 0 : -1};
         const Scalar& scalar : parameter.scalars()) {
      TRY(require_real(label, scalar));
      ++label.position;
    }
  }
  return kOk;
}

Status require_result_dtype(const Plan& plan) {
  const cpu::DefaultFloatMode mode;  // Comparing a NaN must not trap.
  const DType result = result_dtype(plan);
  const Operands out = plan.output();
  TRY(require_castable(result, out.label(out[0]), out[0].dtype));
  for (const Parameter& parameter : plan.parameters())
    TRY(require_suitable(parameter, parameter.scalars(), result));
  return kOk;
}

Status run_elementwise(const Plan& plan) {
  const Operands out = plan.output();
  if (out.empty()) return kOk;
  const cpu::DefaultFloatMode mode;
  const DType result = result_dtype(plan);
  std::array<cpu::MapInput, cpu::kMaxMapInputs> inputs;
  std::forward_list<std::vector<Scalar>> read;
  size_t count = 0;
  for (const Parameter& parameter : plan.parameters()) {
    if (!parameter.is_read()) continue;
    cpu::MapInput& input = inputs[count++];
    if (parameter.use == Use::none) {
      input.tensors = plan.operands(parameter);
    } else if (parameter.holds_tensors()) {
      input.scalars = read.emplace_front(read_numbers(plan.operands(parameter)[0]));
      TRY(require_suitable(parameter, input.scalars, result));
    } else {
      input.scalars = parameter.scalars();
    }
  }
  cpu::map(*plan.op().maths, result, {inputs.data(), count}, out);
  return kOk;
}

}  // namespace openaclnn
