// Turns a recorded example into other calls, valid or nearly so.
#pragma once

#include "model/examples.h"
#include "model/generator.h"

namespace model {

// An example of the generator's operator, with up to four changes. Its shapes may be vast.
Example choose_variation(Generator& generator);

}  // namespace model
