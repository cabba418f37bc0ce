// What each file in fuzz/targets defines.
#pragma once

#include "model/choices.h"

namespace fuzz {

// Tries one input, and throws model::Mismatch if the library gets it wrong. It must leave the
// library as it found it.
void try_input(model::Choices& choices);

// try_input() for an engine or the replayer: on the CPU back end, and aborting on a mismatch.
void try_bytes(std::span<const uint8_t> bytes);

}  // namespace fuzz
