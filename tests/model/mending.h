// A change to an example mostly calls for other shapes of its outputs, or of a gradient. The model
// does not know these, but the library's refusals name them.
#pragma once

#include "model/examples.h"

namespace model {

// Gives tensors the shapes that phase one asks for, as long as it asks for any.
void mend_shapes(const Operator& op, Example& example);

// Shrinks each tensor until its bytes can be counted.
void limit_sizes(Example& example);

}  // namespace model
