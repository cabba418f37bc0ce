// The device and its contexts. It is open while it has one, and all that is on it ends with the
// last.
#pragma once

#include "strict/stream.h"

namespace openaclnn::strict {

// What every call that uses the device starts with, once it has the lock.
Status enter_device();

Status find_context(aclrtContext& current);

inline Status require_context() {
  aclrtContext unused = nullptr;
  return find_context(unused);
}

// Of a live context.
StreamPointer default_stream_of(aclrtContext context);

// The refusal of a handle that the program has kept beyond the end of its context or device.
Status refuse_ended(int32_t code, const char* name, const void* handle, const char* ended_by);

}  // namespace openaclnn::strict
