// From the name of an operator to its record.
#pragma once

#include "core/operator.h"

namespace openaclnn::runner {

// The name lacks its "aclnn".
Status find_operator(const char* name, const Operator*& op);

}  // namespace openaclnn::runner
