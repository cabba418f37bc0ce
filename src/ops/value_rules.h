// Rules about the values that operands hold.
#pragma once

#include "ops/rules.h"

namespace openaclnn {

// That of a real tensor with one element.
double single_value(const Operand& operand);

// These read data, so they are for `run`. NaN breaks both.
Status require_probabilities(const Operand& input);
Status require_no_negatives(const Operand& input);

}  // namespace openaclnn
