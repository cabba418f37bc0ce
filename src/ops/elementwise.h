// What the operators that apply `map` share: types, numbers, and the call itself.
#pragma once

#include "core/plan.h"

namespace openaclnn {

// What an operator does with an input, and the type of its result. spec/common.toml describes each.
enum class Use : uint8_t {
  none,
  number,
  modular,
  coefficient,
  exponent,
  rounding,
  value,
  bound,
  divisor,
  setting,
  condition
};
enum class ResultType : uint8_t { common, floating, not_bool, only_float, boolean };

// Whether it is a tensor or list that supplies elements, rather than numbers.
inline bool is_elementwise_input(const Declaration& parameter) {
  const Use use = parameter.use;
  return parameter.is_read() && parameter.holds_tensors() &&
         (use == Use::none || use == Use::divisor || use == Use::condition);
}

// Whether it is a tensor that supplies numbers.
inline bool holds_numbers(const Declaration& parameter) {
  return parameter.kind == Kind::tensor && parameter.is_read() && !is_elementwise_input(parameter);
}

// The inputs have types that the operator takes, and the numbers are real.
Status require_input_dtypes(const Plan& plan);

// The result can be cast to the output, and the numbers known so far suit it. Each list has one
// type, and is not empty.
Status require_result_dtype(const Plan& plan, ResultType type);

// The numbers that lie in tensors suit it too, as the launch will find. They are the host's.
Status require_suitable_tensors(const Plan& plan);

// All the rules of the pointwise family.
Status require_pointwise(const Plan& plan, ResultType type);

// Checks the numbers that lie in tensors and the divisors, and then applies the maths. That gets
// the inputs in order, without those that are absent and those that are neither tensors nor of any
// use.
Status run_elementwise(const Plan& plan, const cpu::MapMaths& maths, ResultType type);

}  // namespace openaclnn
