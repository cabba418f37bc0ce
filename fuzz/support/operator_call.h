// The body of the operators' targets.
#pragma once

#include "model/call.h"
#include "model/choices.h"

namespace fuzz {

// Decodes settings and a call, perhaps damages it, and holds the library to the model.
// Returns whether the call ran its kernels.
bool try_operator_call(const model::Operator& op, model::Choices& choices);

}  // namespace fuzz
