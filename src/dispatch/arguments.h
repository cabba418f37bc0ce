// Copying a call's arguments into a plan.
#pragma once

#include <memory>

#include "backend/backend.h"
#include "dispatch/executor.h"

namespace openaclnn {

// Refuses what is NULL, dead or malformed. There is one argument for each of the parameters.
Status read_arguments(const Backend& machine, const Operator& op, const Argument* arguments,
                      std::unique_ptr<Executor>& executor);

}  // namespace openaclnn
