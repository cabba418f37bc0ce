// The back end that runs on the host.
#pragma once

#include "backend/backend.h"

namespace openaclnn::cpu {

const Backend& backend();

}  // namespace openaclnn::cpu
