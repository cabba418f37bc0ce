#include "ops/elementwise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <forward_list>
#include <vector>

#include "core/inference.h"
#include "cpu/dense/temporary.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/nest.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/logic.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

TypeClass class_of(DType dtype) { return info(dtype).type_class; }

bool promotes_as_number(Use use) {
  return use == Use::number || use == Use::modular || use == Use::exponent || use == Use::divisor;
}

// As torch.result_type: a tensor of rank 0, and after it a number, counts only where it is of a
// higher class than all that come before.
DType promoted_dtype(const Plan& plan, ResultType type) {
  DType of_tensors = ACL_BOOL;
  DType of_rank_zero = ACL_BOOL;
  TypeClass of_numbers = TypeClass::boolean;
  for (const Parameter& parameter : plan.parameters()) {
    const Operands operands = plan.operands(parameter);
    if (is_elementwise_input(parameter)) {
      if (operands.empty() || parameter.use == Use::condition) continue;
      DType& tier = parameter.is_list() || operands[0].rank > 0 ? of_tensors : of_rank_zero;
      tier = promote(tier, operands[0].dtype).value_or(tier);
    } else if (promotes_as_number(parameter.use)) {
      for (const View& view : operands) of_numbers = std::max(of_numbers, class_of(view.dtype));
      for (const Scalar& scalar : parameter.scalars())
        of_numbers = std::max(of_numbers, scalar.type_class());
    }
  }
  const DType common = class_of(of_rank_zero) > class_of(of_tensors) ? of_rank_zero : of_tensors;
  if (type == ResultType::floating) of_numbers = TypeClass::floating;
  if (of_numbers <= class_of(common)) return common;
  return of_numbers == TypeClass::floating ? ACL_FLOAT : ACL_INT64;
}

Status require_computable(const Plan& plan, ResultType type, DType promoted) {
  if (type == ResultType::not_bool && promoted == ACL_BOOL)
    return bad_type("every input is BOOL, but one must be a number");
  if (type == ResultType::only_float && !is_float(promoted))
    return bad_type("the inputs are promoted to {}, but one must be a float", promoted);
  if (plan.op().types.contains(promoted)) return kOk;
  return bad_type("the inputs are promoted to {}, but need one of {}", promoted, plan.op().types);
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
  if (use == Use::modular || use == Use::divisor || use == Use::setting) return kOk;
  const bool is_coefficient = use == Use::coefficient || use == Use::value;
  if (is_float(result)) {
    const bool overflows =
        result != ACL_DOUBLE && std::isinf(number.to_float()) && !std::isinf(number.to_double());
    if (!is_coefficient || !overflows) return kOk;
    return invalid("{} is {}, which does not fit FLOAT", label, number);
  }
  if (use == Use::value && result == ACL_BOOL) return kOk;
  const bool truncates = use == Use::value || use == Use::bound;
  if (!truncates && !number.is_whole())
    return invalid("{} is {}, but for a result of {} it must be an integer", label, number, result);
  const double truncated = std::trunc(number.to_double());
  const Scalar whole = number.is_whole() ? number : Scalar(&truncated, ACL_DOUBLE);
  if (!whole.fits(result) && !(is_coefficient && wraps_as_coefficient(whole, result)))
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

Scalar number_by_value(const Parameter& parameter) {
  if (parameter.kind == Kind::integer) return {&parameter.value, ACL_INT64};
  return {&parameter.value, parameter.bits == 32 ? ACL_FLOAT : ACL_DOUBLE};
}

// A divisor counts as it is after wrapping to the integer type of the result.
Status require_no_zero(const char* name, const cpu::MapInput& divisor, DType result) {
  bool has_zero = false;
  if (divisor.tensors.empty()) {
    const int64_t value = divisor.scalars[0].to_int64();
    has_zero = Scalar(&value, result).to_int64() == 0;
  } else {
    const Scalar zero;
    const cpu::Temporary is_zero(ACL_BOOL, Extents(divisor.tensors[0]));
    cpu::map(cpu::kEqualTS, result, {divisor, zero}, is_zero);
    has_zero = std::memchr(is_zero.data, 1, static_cast<size_t>(is_zero.count)) != nullptr;
  }
  return has_zero ? invalid("{} holds 0, but a division of {} needs another divisor", name, result)
                  : kOk;
}

}  // namespace

Status require_input_dtypes(const Plan& plan) {
  for (const Parameter& parameter : plan.parameters()) {
    const Operands operands = plan.operands(parameter);
    if (parameter.use == Use::condition) {
      TRY(require_dtype(operands, {ACL_BOOL, ACL_UINT8}));
    } else if (is_elementwise_input(parameter)) {
      TRY(require_supported_dtype(plan, operands));
    } else if (parameter.use != Use::none) {
      TRY(require_dtype(operands, kRealTypes));
    }
    for (Label label{parameter.name, parameter.per_member ? 0 : -1};
         const Scalar& scalar : parameter.scalars()) {
      TRY(require_real(label, scalar));
      ++label.position;
    }
  }
  return kOk;
}

Status require_result_dtype(const Plan& plan, ResultType type) {
  const cpu::DefaultFloatMode mode;  // Comparing a NaN must not trap.
  const DType result = promoted_dtype(plan, type);
  TRY(require_computable(plan, type, result));
  const Operands out = plan.output();
  const DType written = type == ResultType::boolean ? ACL_BOOL : result;
  if (out[0].lacks_dtype) [[unlikely]] {
    for (const View& member : out) infer_dtype(member, written);
  }
  TRY(require_castable(written, out.label(out[0]), out[0].dtype));
  for (const Parameter& parameter : plan.parameters())
    TRY(require_suitable(parameter, parameter.scalars(), result));
  return kOk;
}

Status require_suitable_tensors(const Plan& plan) {
  const cpu::DefaultFloatMode mode;
  const DType result = promoted_dtype(plan, plan.op().result);
  for (const Parameter& parameter : plan.parameters()) {
    if (holds_numbers(parameter))
      TRY(require_suitable(parameter, read_numbers(plan.operands(parameter)[0]), result));
  }
  return kOk;
}

Status run_elementwise(const Plan& plan, const cpu::MapMaths& maths, ResultType type) {
  const Operands out = plan.output();
  if (out.empty()) return kOk;
  const cpu::DefaultFloatMode mode;
  const DType result = promoted_dtype(plan, type);
  std::array<cpu::MapInput, cpu::kMaxMapInputs> inputs;
  std::forward_list<std::vector<Scalar>> read;
  size_t count = 0;
  for (const Parameter& parameter : plan.parameters()) {
    if (!parameter.is_read()) continue;
    cpu::MapInput input;
    if (is_elementwise_input(parameter)) {
      input.tensors = plan.operands(parameter);
    } else if (parameter.holds_tensors()) {
      input.scalars = read.emplace_front(read_numbers(plan.operands(parameter)[0]));
      TRY(require_suitable(parameter, input.scalars, result));
    } else if (parameter.use == Use::setting) {
      input.scalars = read.emplace_front(1, number_by_value(parameter));
    } else {
      input.scalars = parameter.scalars();
    }
    if (parameter.use == Use::divisor && class_of(result) == TypeClass::integer && !out[0].empty())
      TRY(require_no_zero(parameter.name, input, result));
    if (!input.tensors.empty() || !input.scalars.empty()) inputs[count++] = input;
  }
  cpu::map(maths, result, {inputs.data(), count}, out);
  return kOk;
}

}  // namespace openaclnn
