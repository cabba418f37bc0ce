// The rules of phase one.
#pragma once

#include "core/plan.h"
#include "core/status.h"

namespace openaclnn {

// Those of its operator, and then those that every operator has.
Status check_plan(const Plan& plan);

}  // namespace openaclnn
