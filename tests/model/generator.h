// Calls that phase one accepts, for the property tests and the fuzz targets alike.
#pragma once

#include "model/arena.h"
#include "model/call.h"
#include "model/choices.h"

namespace model {

struct Recipe {
  Operator op;
  // About the most elements that the call may read.
  int64_t budget;
  std::vector<aclDataType> dtypes = signature(op).dtypes;
  Space space = Space::device;
};

// Makes a call, with new blocks from `arena` whose copies in the model are filled.
// Its launch succeeds too, unless it is a Put with a bad index.
Call generate_call(const Recipe& recipe, Choices& choices, Arena& arena);

}  // namespace model
