// The two phases, as far as all operators share them.
#pragma once

#include "backend/backend.h"
#include "core/operator.h"

namespace openaclnn {

// There is one argument for each of the operator's parameters.
aclnnStatus phase_one(const char* function, const Operator& op, const Argument* arguments,
                      uint64_t* workspace_size, aclOpExecutor** executor) noexcept;

aclnnStatus phase_two(const Operator& op, aclOpExecutor* executor, const Launch& launch) noexcept;

// The same inside the boundary: these may throw, and leave their cause in the thread.
Status plan_call(const Request& request);
Status launch_call(const Operator& op, aclOpExecutor* executor, const Launch& launch);

// How the thread's last launch ran.
const char* last_route();

}  // namespace openaclnn
