// What works only here. With a chip named, each is a finding, and the call still runs.
#pragma once

#include "core/plan.h"

namespace openaclnn::strict {

// For a plan that has a chip. The caller does not hold the lock.
void report_unportable_launch(const Plan& plan);
void report_unportable_repeat(const Plan& plan);

}  // namespace openaclnn::strict
