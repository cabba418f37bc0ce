// Turns a valid call into a doubtful one.
#pragma once

#include "model/call.h"
#include "model/choices.h"

namespace fuzz {

// Makes one change. The model decides whether the call is still valid.
void damage(model::Call& call, model::Choices& choices);

}  // namespace fuzz
