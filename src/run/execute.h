// The bodies of openaclnnRun and openaclnnCopy.
#pragma once

#include "run/call.h"
#include "run/queue.h"

namespace openaclnn::runner {

// Without a stream, the work has run when it returns.
Status execute(Call& call, const Stream* stream);

Status copy(const openaclnnArray& to, const openaclnnArray& from);

}  // namespace openaclnn::runner
