// Each family has one check and one run for all its members, which differ only in their records.
#pragma once

#include "core/plan.h"

namespace openaclnn {

Status check_pointwise(const Plan& plan);
Status run_pointwise(const Plan& plan);

Status check_foreach(const Plan& plan);
Status run_foreach(const Plan& plan);

}  // namespace openaclnn
