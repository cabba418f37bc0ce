// The thread's current context, and the streams that depend on it.
#pragma once

#include "cpu/runtime/queue.h"

namespace openaclnn::cpu {

Status require_device(int64_t deviceId);

// Whether aclInit was given a default device, which every thread then has without asking.
void set_default_device(bool given);

// Outside strict mode, a thread that has no context has the default one.
Status require_context(ContextId& id);

inline Status require_context() {
  ContextId unused = 0;
  return require_context(unused);
}

inline Status require_live_stream(aclrtStream handle, int32_t code) {
  if (handle == nullptr || find_handle<Stream>(handle) != nullptr) return kOk;
  return fail(code, "stream {} is not a live stream: {}", handle, kDeadHandle);
}

// The stream behind a handle, which is the context's default stream for NULL.
Status find_stream(aclrtStream handle, Stream*& stream,
                   int32_t code_if_dead = ACL_ERROR_RT_INVALID_HANDLE);

}  // namespace openaclnn::cpu
