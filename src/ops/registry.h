// Every operator of the spec.
#pragma once

#include <span>

#include "core/operator.h"

namespace openaclnn {

// Sorted by name.
std::span<const Operator* const> all_operators();

}  // namespace openaclnn
