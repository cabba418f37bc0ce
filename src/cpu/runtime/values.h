// Reading the descriptors of scalars, arrays and lists of scalars.
#pragma once

#include "backend/backend.h"

namespace openaclnn::cpu {

// See Backend::read_values.
Status read_values(Kind kind, const void* handle, Label label, Bytes& values);

}  // namespace openaclnn::cpu
