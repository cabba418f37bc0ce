// The first four bytes of an input are the key of its operator, so it keeps its meaning when
// operators are added.
#pragma once

#include <vector>

#include "model/choices.h"
#include "model/signature.h"

namespace fuzz {

// Those of spec/NAME.toml in a program that is called fuzz_NAME, and otherwise all.
const std::vector<const model::Operator*>& operators_of_target();

// A position among those.
size_t choose_operator(model::Choices& choices);

}  // namespace fuzz
