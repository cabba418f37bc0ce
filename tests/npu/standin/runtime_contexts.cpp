// libacl_rt.so: the process, devices and contexts.
#include <acl/acl.h>
#include <unistd.h>

#include <array>

#include "device.h"
#include "ledger.h"

using namespace standin;

namespace {

struct Device {
  Context* default_context = nullptr;
  int users = 0;
};

std::array<Device, 16> devices;
uint64_t init_count = 0;
bool finalized = false;

bool is_device(int32_t id) { return id >= 0 && id < std::min<int>(device_count(), devices.size()); }

Context* open_context(int32_t device) {
  auto* context = new Context{device, {}};
  context->streams.push_back(std::make_shared<Stream>(context));
  remember(Kind::context, context);
  remember(Kind::stream, context->streams[0].get());
  return context;
}

void close_context(Context* context) {
  for (const auto& stream : context->streams) {
    stream->run_until(stream->queued());
    forget(Kind::stream, stream.get());
  }
  forget(Kind::context, context);
  if (current_context() == context) current_context() = nullptr;
  delete context;
}

int reset(int32_t id, bool force) {
  const auto held = lock();
  Device& device = devices.at(id);
  if (device.users == 0) return refuse(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "the device is not set");
  device.users = force ? 0 : device.users - 1;
  if (device.users == 0) close_context(device.default_context);
  return ACL_SUCCESS;
}

}  // namespace

aclError aclInit(const char* configPath) {
  STANDIN_ENTER(configPath == nullptr || *configPath == '\0' || access(configPath, R_OK) == 0,
                ACL_ERROR_INVALID_FILE);
  const auto held = lock();
  finalized = false;
  return init_count++ == 0 ? ACL_SUCCESS : ACL_ERROR_REPEAT_INITIALIZE;
}

aclError aclFinalize() {
  const auto held = lock();
  STANDIN_ENTER(!finalized, ACL_ERROR_REPEAT_FINALIZE);
  init_count = 0;
  finalized = true;
  return ACL_SUCCESS;
}

aclError aclFinalizeReference(uint64_t* refCount) {
  const auto held = lock();
  STANDIN_ENTER(init_count > 0, ACL_ERROR_REPEAT_FINALIZE);
  finalized = --init_count == 0;
  if (refCount != nullptr) *refCount = init_count;
  return ACL_SUCCESS;
}

const char* aclGetRecentErrMsg() { return take_messages(); }

const char* aclrtGetSocName() { return injected_failure(__func__) != 0 ? nullptr : "StandIn"; }

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  STANDIN_ENTER(majorVersion && minorVersion && patchVersion, ACL_ERROR_INVALID_PARAM);
  *majorVersion = 1;
  *minorVersion = 17;
  *patchVersion = 0;
  return ACL_SUCCESS;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  STANDIN_ENTER(runMode, ACL_ERROR_INVALID_PARAM);
  *runMode = ACL_HOST;
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  STANDIN_ENTER(count, ACL_ERROR_INVALID_PARAM);
  // Without -Bsymbolic, this re-enters a library that is still asking whether there is a device.
  aclrtRunMode mode{};
  STANDIN_TRY(aclrtGetRunMode(&mode));
  if (device_count() < 0) return refuse(ACL_ERROR_RT_DRV_INTERNAL_ERROR, "there is no driver");
  *count = device_count();
  return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t deviceId) {
  STANDIN_ENTER(is_device(deviceId), ACL_ERROR_RT_INVALID_DEVICEID);
  const auto held = lock();
  Device& device = devices.at(deviceId);
  if (device.users++ == 0) device.default_context = open_context(deviceId);
  current_context() = device.default_context;
  return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId) {
  STANDIN_ENTER(is_device(deviceId), ACL_ERROR_RT_INVALID_DEVICEID);
  return reset(deviceId, false);
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  STANDIN_ENTER(is_device(deviceId), ACL_ERROR_RT_INVALID_DEVICEID);
  return reset(deviceId, true);
}

aclError aclrtGetDevice(int32_t* deviceId) {
  STANDIN_ENTER(deviceId, ACL_ERROR_INVALID_PARAM);
  const auto held = lock();
  STANDIN_TRY(require_context());
  *deviceId = current_context()->device;
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice() {
  STANDIN_MAY_FAIL();
  const auto held = lock();
  STANDIN_TRY(require_context());
  int first = ACL_SUCCESS;
  for (const auto& stream : current_context()->streams) {
    const int status = stream->synchronize();
    if (first == ACL_SUCCESS) first = status;
  }
  return first;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  STANDIN_ENTER(context, ACL_ERROR_INVALID_PARAM);
  if (!is_device(deviceId)) return refuse(ACL_ERROR_RT_INVALID_DEVICEID, "no such device");
  *context = current_context() = open_context(deviceId);
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (context == nullptr) return refuse(ACL_ERROR_INVALID_PARAM, "the context is NULL");
  const auto held = lock();
  if (!is_live(Kind::context, context)) return refuse(ACL_ERROR_RT_PARAM_INVALID, "not a context");
  auto* own = static_cast<Context*>(context);
  const Device& device = devices.at(own->device);
  if (device.users > 0 && device.default_context == own) {
    return refuse(ACL_ERROR_RT_CONTEXT_NULL, "a default context cannot be destroyed");
  }
  close_context(own);
  return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  STANDIN_ENTER(context, ACL_ERROR_INVALID_PARAM);
  if (!is_live(Kind::context, context)) return refuse(ACL_ERROR_RT_PARAM_INVALID, "not a context");
  current_context() = static_cast<Context*>(context);
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  STANDIN_ENTER(context, ACL_ERROR_INVALID_PARAM);
  STANDIN_TRY(require_context());
  *context = current_context();
  return ACL_SUCCESS;
}
