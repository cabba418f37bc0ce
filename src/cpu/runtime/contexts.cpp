// The one device, and contexts.
#include "cpu/runtime/contexts.h"

#include <atomic>

#include "core/lazy.h"
#include "core/settings.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

struct Context {
  static constexpr HandleKind kKind = HandleKind::context;
  inline static std::atomic<ContextId> made{0};

  ContextId id = ++made;
  Stream default_stream{id};
};

// Its handle is its address, so that using it never allocates.
Context* default_context() { return &lazy<Context>(); }

constinit std::atomic<uint64_t> device_users{0};
constinit std::atomic<bool> device_was_set{false};
constinit std::atomic<bool> has_default_device{false};
constinit thread_local aclrtContext current_handle = nullptr;

bool device_is_implicit() { return !settings().strict || has_default_device; }

bool default_context_is_live() { return device_is_implicit() || device_users > 0; }

Context* find_context(aclrtContext handle) {
  return handle == default_context() ? default_context() : find_handle<Context>(handle);
}

Status find_current(aclrtContext& handle, Context*& context) {
  handle = current_handle;
  context = find_context(handle);
  if (device_is_implicit()) {
    if (context == nullptr) handle = context = default_context();
    return kOk;
  }
  if (context != nullptr && (context != default_context() || device_users > 0)) return kOk;
  return fail(
      ACL_ERROR_RT_CONTEXT_NULL,
      "this thread has no current context; call aclrtSetDevice or aclrtSetCurrentContext in it");
}

Status dead_context(aclrtContext handle) {
  return fail(ACL_ERROR_RT_PARAM_INVALID, "context {} is not a live context: {}", handle,
              kDeadHandle);
}

}  // namespace

Status require_device(int64_t deviceId) {
  if (deviceId == 0) return kOk;
  return fail(ACL_ERROR_RT_INVALID_DEVICEID, "deviceId is {}, but the only device is 0", deviceId);
}

void set_default_device(bool given) { has_default_device = given; }

Status require_context(ContextId& id) {
  aclrtContext handle = nullptr;
  Context* context = nullptr;
  TRY(find_current(handle, context));
  id = context->id;
  return kOk;
}

Status find_stream(aclrtStream handle, Stream*& stream, int32_t code_if_dead) {
  stream = find_handle<Stream>(handle);
  if (stream == nullptr) TRY(require_live_stream(handle, code_if_dead));
  aclrtContext current = nullptr;
  Context* context = nullptr;
  TRY(find_current(current, context));
  if (handle == nullptr) stream = &context->default_stream;
  return kOk;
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
    if (users == 0) {
      // ggml sets the device once for each thread, and resets it once for each of its back ends.
      if (device_was_set && !settings().strict) return kOk;
      return fail(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "no aclrtSetDevice is left to undo");
    }
  } while (!device_users.compare_exchange_weak(users, users - 1));
  return users == 1 ? Stream::synchronize_all(kEveryContext) : kOk;
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  TRY(require_device(deviceId));
  device_users = 0;
  device_was_set = false;
  return Stream::synchronize_all(kEveryContext);
}

aclError aclrtGetDevice(int32_t* deviceId) {
  TRY(require_argument("deviceId", deviceId));
  TRY(require_context());
  *deviceId = 0;
  return kOk;
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
  TRY(require_argument("active", active));
  TRY(require_device(deviceId));
  if (flags != nullptr) *flags = 0;
  *active = default_context_is_live() ? 1 : 0;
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

aclError aclrtSynchronizeDevice() {
  ContextId context = 0;
  TRY(require_context(context));
  return Stream::synchronize_all(context);
}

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
  const auto destroyed = take_handle<Context>(context);
  return destroyed ? Stream::synchronize_all(destroyed->id) : dead_context(context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  TRY(require_argument("context", context));
  const bool released = context == default_context() && !default_context_is_live();
  if (released || find_context(context) == nullptr) return dead_context(context);
  current_handle = context;
  return kOk;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  TRY(require_argument("context", context));
  aclrtContext handle = nullptr;
  Context* current = nullptr;
  TRY(find_current(handle, current));
  *context = handle;
  return kOk;
}

}  // namespace openaclnn::cpu
