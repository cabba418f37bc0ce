// The body of openaclnnInferOutputs.
#pragma once

#include "run/call.h"

namespace openaclnn::runner {

Status infer_outputs(const Call& call);

}  // namespace openaclnn::runner
