// The streams behind the program's handles.
#pragma once

#include "strict/stream.h"

namespace openaclnn::strict {

// One of the current context, whose default stream NULL stands for.
Status find_stream(aclrtStream handle, StreamPointer& stream,
                   int32_t code_if_dead = ACL_ERROR_RT_INVALID_HANDLE);

void end_streams_of(aclrtContext context, const char* call) noexcept;

}  // namespace openaclnn::strict
