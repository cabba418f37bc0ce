// Creates, plans, rebinds, launches, synchronises, frees and destroys in any order, with live and
// dead handles, on eager streams and in strict mode. After each step all memory is compared.

#include "sequences/sequence.h"
#include "support/target.h"

void fuzz::try_input(model::Choices& choices) {
  Tally tally;
  try_sequence(choices.among({Mix::eager, Mix::strict, Mix::races, Mix::races}), choices, tally);
}
