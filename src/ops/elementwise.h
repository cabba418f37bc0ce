// What the families that apply `map` share: types, numbers, and the call itself.
#pragma once

#include "core/plan.h"

namespace openaclnn {

// What an operator does with a number. spec/common.toml describes each.
enum class Use : uint8_t { none, number, modular, coefficient, exponent, rounding };

enum class ResultType : uint8_t {
  common,  // That of the promoted inputs.
  floating,  // The same, but FLOAT in place of an integer or BOOL.
};

// Whether it is a tensor or list that supplies elements, rather than numbers.
inline bool is_elementwise_input(const Parameter& parameter) {
  return parameter.is_read() && parameter.use == Use::none;
}

// The inputs have types that the operator takes, and the numbers are real.
Status require_input_dtypes(const Plan& plan);

// The result can be cast to the output, and the numbers known so far suit it. Each list has one
// type, and is not empty.
Status require_result_dtype(const Plan& plan);

// Reads and checks the numbers that lie in tensors, and then applies the maths.
Status run_elementwise(const Plan& plan);

}  // namespace openaclnn
