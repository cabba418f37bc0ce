// Strict mode: a back end that computes on the CPU, but is as unforgiving as a device.
#pragma once

#include "backend/backend.h"

namespace openaclnn::strict {

const Backend& backend();

}  // namespace openaclnn::strict
