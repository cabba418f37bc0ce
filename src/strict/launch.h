// The two phases of an operator.
#pragma once

#include "backend/backend.h"

namespace openaclnn::strict {

// Asks for a workspace, and notes the descriptors that the launch will need.
void prepare(Plan& plan, const Argument* arguments);

// Checks the call, and queues it.
Status enqueue(const Plan& plan, const Launch& launch);

}  // namespace openaclnn::strict
