#include "cpu/runtime/contexts.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {

aclError aclrtCreateStream(aclrtStream* stream) {
  return cpu::aclrtCreateStreamWithConfig(stream, 0, 0);
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flag) {
  constexpr uint32_t kCombinable = ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC |
                                   ACL_STREAM_PERSISTENT | ACL_STREAM_HUGE |
                                   ACL_STREAM_CPU_SCHEDULE;
  TRY(require_argument("stream", stream));
  if ((flag & ACL_STREAM_DEVICE_USE_ONLY) != 0 && (flag & kCombinable) != 0) {
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                "flag is {}, but ACL_STREAM_DEVICE_USE_ONLY combines with no other flag", flag);
  }
  *stream = make_handle(std::make_unique<Stream>());
  return kOk;
}

aclError aclrtDestroyStream(aclrtStream stream) {
  TRY(require_argument("stream", stream));
  return take_handle<Stream>(stream) ? kOk : require_live_stream(stream);
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return cpu::aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) { return require_live_stream(stream); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  if (timeout == 0 || timeout < -1) {
    return fail(ACL_ERROR_RT_PARAM_INVALID, "timeout is {}, but must be positive or -1", timeout);
  }
  return cpu::aclrtSynchronizeStream(stream);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  TRY(require_argument("status", status));
  TRY(require_live_stream(stream));
  *status = ACL_STREAM_STATUS_COMPLETE;
  return kOk;
}

}  // namespace openaclnn::cpu
