// The one device, and the handles of contexts and streams. Work runs at once, so they hold nothing.
#pragma once

#include "core/handles.h"
#include "core/status.h"

namespace openaclnn::cpu {

struct Stream {
  static constexpr HandleKind kKind = HandleKind::stream;
};

Status require_device(int64_t deviceId);

// Its handle is an address, so that using it never allocates.
aclrtContext default_context();
[[gnu::cold]] Status dead_context(aclrtContext handle);
[[gnu::cold]] Status no_device_to_reset();

// NULL is the default stream.
inline Status require_live_stream(aclrtStream handle, int32_t code = ACL_ERROR_RT_INVALID_HANDLE) {
  if (handle == nullptr || find_handle<Stream>(handle) != nullptr) return kOk;
  return fail(code, "stream {} is not a live stream: {}", handle, kDeadHandle);
}

}  // namespace openaclnn::cpu
