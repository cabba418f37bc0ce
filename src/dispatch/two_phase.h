// The two phases, as far as all operators share them.
#pragma once

#include "backend/backend.h"
#include "core/operator.h"

namespace openaclnn {

// There is one argument for each of the operator's parameters.
aclnnStatus phase_one(const char* function, const Operator& op, const Argument* arguments,
                      uint64_t* workspace_size, aclOpExecutor** executor) noexcept;

aclnnStatus phase_two(const Operator& op, aclOpExecutor* executor, const Launch& launch) noexcept;

// How the thread's last launch ran.
const char* last_route();

}  // namespace openaclnn
