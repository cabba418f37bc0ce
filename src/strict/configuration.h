// The JSON file that aclInit is given.
#pragma once

#include "core/status.h"

namespace openaclnn::strict {

// Looks for {"defaultDevice": {"default_device": "0"}}. All else in the file is passed over.
Status read_configuration(const char* path, bool& has_default_device);

}  // namespace openaclnn::strict
