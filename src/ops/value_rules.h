// Rules about the values that operands hold.
#pragma once

#include <initializer_list>

#include "ops/rules.h"

namespace openaclnn {

// The same parameter with no argument, for one that an option turns off.
inline Operand absent(const Operand& operand) { return {{{}, operand.parameter}}; }

// For inputs that may each have any of the operator's types, or be absent.
Status require_supported_dtypes(const Plan& plan, std::initializer_list<Operand> inputs);

Status require_single_value(const Operand& operand);
// That of a real tensor with one element.
double single_value(const Operand& operand);

// These read data, so they are for `run`. NaN breaks both.
Status require_probabilities(const Operand& input);
Status require_no_negatives(const Operand& input);

}  // namespace openaclnn
