// One sequence of calls, for the fuzz target and the property test alike.
#pragma once

#include "model/choices.h"
#include "sequences/tally.h"

namespace fuzz {

enum class Mix {
  eager,  // Any call.
  strict,  // Any call, in strict mode.
  races  // Mostly events, and work of several streams on one block, in strict mode.
};

// Throws model::Mismatch if the library gets it wrong.
void try_sequence(Mix mix, model::Choices& choices, Tally& tally);

}  // namespace fuzz
