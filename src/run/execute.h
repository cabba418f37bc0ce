// The body of openaclnnRun.
#pragma once

#include "run/call.h"
#include "run/queue.h"

namespace openaclnn::runner {

// Without a stream, the work has run when it returns.
Status execute(Call& call, const Stream* stream);

}  // namespace openaclnn::runner
