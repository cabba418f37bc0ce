// Rules about the values that operands hold.
#pragma once

#include <initializer_list>

#include "ops/rules.h"

namespace openaclnn {

// For inputs that may each have any of the operator's types, or be absent.
Status require_supported_dtypes(const Plan& plan, std::initializer_list<Operand> inputs);

Status require_single_value(const Operand& operand);
// That of a real tensor with one element.
double single_value(const Operand& operand);

// These read data, so they are for `run`. NaN breaks both.
Status require_probabilities(const Operand& input);
Status require_no_negatives(const Operand& input);

}  // namespace openaclnn
