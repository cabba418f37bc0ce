#include "strict/contexts.h"

#include <map>

#include "core/lazy.h"
#include "core/locks.h"
#include "cpu/runtime/contexts.h"
#include "strict/configuration.h"
#include "strict/events.h"
#include "strict/functions.h"
#include "strict/memory.h"
#include "strict/streams.h"

namespace openaclnn::strict {
namespace {

struct Device {
  std::map<aclrtContext, StreamPointer> contexts;  // With their default streams, made on demand.
  uint64_t users = 0;  // Of the default context.
  uint32_t opened_at_fork_depth = 0;
  bool is_initialised = false;
  bool is_default = false;  // Whether aclInit was told that threads need not ask for it.
};

Device& device() { return lazy<Device>(); }

constinit thread_local aclrtContext current_context = nullptr;

void open_context(aclrtContext context) {
  device().contexts.try_emplace(context);
  device().opened_at_fork_depth = fork_depth();
  current_context = context;
}

void use_default_context() {
  open_context(cpu::default_context());
  ++device().users;
}

// Its work has run.
void end_context(aclrtContext context, const char* call) noexcept {
  if (device().contexts.erase(context) == 0) return;
  if (context == cpu::default_context()) {
    device().users = 0;
  } else {
    cpu::aclrtDestroyContext(context);
  }
  end_streams_of(context, call);
  if (!device().contexts.empty()) return;
  end_events(call);
  end_memory(call);
}

// Queued work that fails, and so was waited for by nobody, does not keep the context alive.
Status finish_and_end(aclrtContext context, const char* call) {
  const Status finished = synchronize_all(context);
  end_context(context, call);
  return finished;
}

Status finish_and_end_all(const char* call) {
  const Status finished = synchronize_all(nullptr);
  while (!device().contexts.empty()) end_context(device().contexts.begin()->first, call);
  device().is_initialised = device().is_default = false;
  return finished;
}

}  // namespace

Status enter_device() {
  if (!device().contexts.empty() && device().opened_at_fork_depth != fork_depth()) {
    return fail(ACL_ERROR_RT_DEV_SETUP_ERROR,
                "the device was in use before this process was forked, so only the parent can use "
                "it; fork earlier, or start a new program");
  }
  Stream::order_unblocked();
  return kOk;
}

Status find_context(aclrtContext& current) {
  if (!device().contexts.contains(current_context)) {
    if (!device().is_default) {
      return fail(ACL_ERROR_RT_CONTEXT_NULL,
                  "this thread has no current context; call aclrtSetDevice or "
                  "aclrtSetCurrentContext in it");
    }
    if (device().users == 0) use_default_context();
    current_context = cpu::default_context();
  }
  current = current_context;
  return kOk;
}

StreamPointer default_stream_of(aclrtContext context) {
  StreamPointer& stream = device().contexts.at(context);
  if (!stream) stream = std::make_shared<Stream>(context, nullptr);
  return stream;
}

Status refuse_ended(int32_t code, const char* name, const void* handle, const char* ended_by) {
  return fail(device().contexts.contains(current_context) ? code : ACL_ERROR_RT_CONTEXT_NULL,
              "{} {} is used after {}, which has released it", name, handle, ended_by);
}

aclError aclInit(const char* configPath) {
  bool is_default = false;
  if (!device().is_initialised && configPath != nullptr)
    TRY(read_configuration(configPath, is_default));
  TRY(cpu::aclInit(configPath));
  device().is_initialised = true;
  device().is_default = is_default;
  return kOk;
}

aclError aclFinalize() {
  TRY(cpu::aclFinalize());
  return finish_and_end_all(__func__);
}

aclError aclFinalizeReference(uint64_t* refCount) {
  uint64_t left = 0;
  TRY(cpu::aclFinalizeReference(&left));
  if (refCount != nullptr) *refCount = left;
  if (left > 0) return kOk;
  return finish_and_end_all(__func__);
}

aclError aclrtSetDevice(int32_t deviceId) {
  TRY(cpu::require_device(deviceId));
  use_default_context();
  return kOk;
}

aclError aclrtResetDevice(int32_t deviceId) {
  TRY(cpu::require_device(deviceId));
  if (device().users == 0) return cpu::no_device_to_reset();
  if (device().users == 1) return finish_and_end(cpu::default_context(), __func__);
  --device().users;
  return kOk;
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  TRY(cpu::require_device(deviceId));
  return finish_and_end(cpu::default_context(), __func__);
}

aclError aclrtGetDevice(int32_t* deviceId) {
  TRY(require_argument("deviceId", deviceId));
  TRY(require_context());
  return cpu::aclrtGetDevice(deviceId);
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
  TRY(cpu::aclrtGetPrimaryCtxState(deviceId, flags, active));
  *active = device().users > 0 || device().is_default ? 1 : 0;
  return kOk;
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  TRY(cpu::aclrtCtxSetSysParamOpt(opt, value));
  return require_context();
}

aclError aclrtSynchronizeDevice() {
  aclrtContext context = nullptr;
  TRY(find_context(context));
  return synchronize_all(context);
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  TRY(require_argument("context", context));
  aclrtContext made = nullptr;
  TRY(cpu::aclrtCreateContext(&made, deviceId));
  std::unique_ptr<void, decltype(&cpu::aclrtDestroyContext)> owner(made, cpu::aclrtDestroyContext);
  open_context(made);
  *context = owner.release();
  return kOk;
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (context == cpu::default_context() || !device().contexts.contains(context))
    return cpu::aclrtDestroyContext(context);  // Which refuses it.
  return finish_and_end(context, __func__);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  TRY(require_argument("context", context));
  const bool is_implicit = context == cpu::default_context() && device().is_default;
  if (!is_implicit && !device().contexts.contains(context)) return cpu::dead_context(context);
  current_context = context;
  return kOk;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  TRY(require_argument("context", context));
  return find_context(*context);
}

}  // namespace openaclnn::strict
