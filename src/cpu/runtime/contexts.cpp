#include "cpu/runtime/contexts.h"

#include <atomic>

#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

// Aligned, since an odd address would pass for a handle.
struct alignas(8) Context {
  static constexpr HandleKind kKind = HandleKind::context;
};

constinit std::atomic<uint64_t> device_users{0};
constinit std::atomic<bool> device_was_set{false};
// A thread that has no live context has the default one.
constinit thread_local aclrtContext current_handle = nullptr;

}  // namespace

aclrtContext default_context() {
  constinit static Context context;
  return &context;
}

Status dead_context(aclrtContext handle) {
  return fail(ACL_ERROR_RT_PARAM_INVALID, "context {} is not a live context: {}", handle,
              kDeadHandle);
}

Status no_device_to_reset() {
  return fail(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "no aclrtSetDevice is left to undo");
}

Status require_device(int64_t deviceId) {
  if (deviceId == 0) return kOk;
  return fail(ACL_ERROR_RT_INVALID_DEVICEID, "deviceId is {}, but the only device is 0", deviceId);
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  TRY(require_argument("count", count));
  *count = 1;
  return kOk;
}

aclError aclrtSetDevice(int32_t deviceId) {
  TRY(require_device(deviceId));
  ++device_users;
  device_was_set = true;
  current_handle = default_context();
  return kOk;
}

aclError aclrtResetDevice(int32_t deviceId) {
  TRY(require_device(deviceId));
  uint64_t users = device_users;
  do {
    // ggml sets the device once for each thread, and resets it once for each of its back ends.
    if (users == 0) return device_was_set ? kOk : no_device_to_reset();
  } while (!device_users.compare_exchange_weak(users, users - 1));
  return kOk;
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  TRY(require_device(deviceId));
  device_users = 0;
  device_was_set = false;
  return kOk;
}

aclError aclrtGetDevice(int32_t* deviceId) {
  TRY(require_argument("deviceId", deviceId));
  *deviceId = 0;
  return kOk;
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
  TRY(require_argument("active", active));
  TRY(require_device(deviceId));
  if (flags != nullptr) *flags = 0;
  *active = 1;
  return kOk;
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  TRY(require_argument("canAccessPeer", canAccessPeer));
  TRY(require_device(deviceId));
  TRY(require_device(peerDeviceId));
  *canAccessPeer = 0;
  return kOk;
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t /*flags*/) {
  return fail(ACL_ERROR_RT_INVALID_DEVICEID, "peerDeviceId is {}, but device 0 has no peer",
              peerDeviceId);
}

aclError aclrtSynchronizeDevice() { return kOk; }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  TRY(require_argument("context", context));
  TRY(require_device(deviceId));
  *context = current_handle = make_handle(std::make_unique<Context>());
  return kOk;
}

aclError aclrtDestroyContext(aclrtContext context) {
  TRY(require_argument("context", context));
  if (context == default_context()) {
    return fail(ACL_ERROR_RT_CONTEXT_NULL,
                "context is the default one, which aclrtResetDevice releases");
  }
  return take_handle<Context>(context) ? kOk : dead_context(context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  TRY(require_argument("context", context));
  if (context != default_context() && find_handle<Context>(context) == nullptr)
    return dead_context(context);
  current_handle = context;
  return kOk;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  TRY(require_argument("context", context));
  *context = find_handle<Context>(current_handle) != nullptr ? current_handle : default_context();
  return kOk;
}

}  // namespace openaclnn::cpu
