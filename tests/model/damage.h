// Turns a valid call into a doubtful one.
#pragma once

#include "model/call.h"
#include "model/choices.h"

namespace model {

// Makes one change. The model decides whether the call is still valid.
void damage(Call& call, Choices& choices);

}  // namespace model
