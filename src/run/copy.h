// The body of openaclnnCopy.
#pragma once

#include "core/status.h"
#include "openaclnn/run.h"

namespace openaclnn::runner {

Status copy(const openaclnnArray& to, const openaclnnArray& from);

}  // namespace openaclnn::runner
