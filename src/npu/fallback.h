// The work that the host does for a device. Both kinds wait for the stream.
#pragma once

#include "core/plan.h"
#include "npu/routes.h"
#include "npu/vendor.h"

namespace openaclnn::npu {

// Fails if the policy forbids falling back.
Status require_fallback_allowed(const Obstacle& obstacle);

// Runs the plan on the CPU, on copies of its operands, and copies the outputs back.
Status fall_back(const Vendor& vendor, const Plan& plan, aclrtStream stream,
                 const Obstacle& obstacle);

// The vendor's Put skips a bad index in silence, or writes out of bounds.
Status check_indices(const Vendor& vendor, const Plan& plan, aclrtStream stream);

}  // namespace openaclnn::npu
