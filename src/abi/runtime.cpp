// The exports of acl/acl_rt.h.
#include "abi/forward.h"
#include "core/messages.h"
#include "run/device.h"
#include "run/queue.h"

using namespace openaclnn;

namespace {

// For a call that programs make to find something out, and to which `answer` means "no".
aclError as_question(aclError answer, aclError status) {
  if (status == answer) pass_over_messages();
  return status;
}

}  // namespace

aclError aclInit(const char* configPath) {
  const aclError status = guarded(__func__, [&] {
    TRY(require_usable_settings(ACL_ERROR_INVALID_PARAM));
    return call_entry(backend().api().aclInit, configPath);
  });
  return as_question(ACL_ERROR_REPEAT_INITIALIZE, status);
}

aclError aclFinalize() {
  runner::Queue::release_spares();
  const aclError status = forward(__func__, &RuntimeApi::aclFinalize);
  if (status == ACL_SUCCESS) runner::end_session();
  return status;
}

aclError aclFinalizeReference(uint64_t* refCount) {
  runner::Queue::release_spares();
  uint64_t own = 0;
  uint64_t* const left = refCount != nullptr ? refCount : &own;
  const aclError status = forward(__func__, &RuntimeApi::aclFinalizeReference, left);
  if (status == ACL_SUCCESS && *left == 0) runner::end_session();
  return status;
}

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  return forward(__func__, &RuntimeApi::aclrtGetVersion, majorVersion, minorVersion, patchVersion);
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return forward(__func__, &RuntimeApi::aclrtGetRunMode, runMode);
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return forward(__func__, &RuntimeApi::aclrtGetDeviceCount, count);
}

aclError aclrtSetDevice(int32_t deviceId) {
  return forward(__func__, &RuntimeApi::aclrtSetDevice, deviceId);
}

aclError aclrtResetDevice(int32_t deviceId) {
  return forward(__func__, &RuntimeApi::aclrtResetDevice, deviceId);
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  return forward(__func__, &RuntimeApi::aclrtResetDeviceForce, deviceId);
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return as_question(ACL_ERROR_RT_CONTEXT_NULL,
                     forward(__func__, &RuntimeApi::aclrtGetDevice, deviceId));
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
  return forward(__func__, &RuntimeApi::aclrtGetPrimaryCtxState, deviceId, flags, active);
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  return forward(__func__, &RuntimeApi::aclrtDeviceCanAccessPeer, canAccessPeer, deviceId,
                 peerDeviceId);
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags) {
  return forward(__func__, &RuntimeApi::aclrtDeviceEnablePeerAccess, peerDeviceId, flags);
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return forward(__func__, &RuntimeApi::aclrtSetDeviceSatMode, mode);
}

aclError aclrtSetOpExecuteTimeOut(uint32_t timeout) {
  return forward(__func__, &RuntimeApi::aclrtSetOpExecuteTimeOut, timeout);
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return forward(__func__, &RuntimeApi::aclrtSetSysParamOpt, opt, value);
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return forward(__func__, &RuntimeApi::aclrtGetSysParamOpt, opt, value);
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return forward(__func__, &RuntimeApi::aclrtCtxSetSysParamOpt, opt, value);
}

aclError aclrtSynchronizeDevice() { return forward(__func__, &RuntimeApi::aclrtSynchronizeDevice); }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return forward(__func__, &RuntimeApi::aclrtCreateContext, context, deviceId);
}

aclError aclrtDestroyContext(aclrtContext context) {
  return forward(__func__, &RuntimeApi::aclrtDestroyContext, context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return forward(__func__, &RuntimeApi::aclrtSetCurrentContext, context);
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return as_question(ACL_ERROR_RT_CONTEXT_NULL,
                     forward(__func__, &RuntimeApi::aclrtGetCurrentContext, context));
}

aclError aclrtCreateStream(aclrtStream* stream) {
  return forward(__func__, &RuntimeApi::aclrtCreateStream, stream);
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  return forward(__func__, &RuntimeApi::aclrtCreateStreamWithConfig, stream, priority, flag);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return forward(__func__, &RuntimeApi::aclrtDestroyStream, stream);
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return forward(__func__, &RuntimeApi::aclrtDestroyStreamForce, stream);
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return forward(__func__, &RuntimeApi::aclrtSynchronizeStream, stream);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return forward(__func__, &RuntimeApi::aclrtSynchronizeStreamWithTimeout, stream, timeout);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return forward(__func__, &RuntimeApi::aclrtStreamQuery, stream, status);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return forward(__func__, &RuntimeApi::aclrtStreamWaitEvent, stream, event);
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return forward(__func__, &RuntimeApi::aclrtCreateEvent, event);
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return forward(__func__, &RuntimeApi::aclrtCreateEventWithFlag, event, flag);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return forward(__func__, &RuntimeApi::aclrtCreateEventExWithFlag, event, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return forward(__func__, &RuntimeApi::aclrtDestroyEvent, event);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return forward(__func__, &RuntimeApi::aclrtRecordEvent, event, stream);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return forward(__func__, &RuntimeApi::aclrtResetEvent, event, stream);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return forward(__func__, &RuntimeApi::aclrtSynchronizeEvent, event);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return forward(__func__, &RuntimeApi::aclrtQueryEventStatus, event, status);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return forward(__func__, &RuntimeApi::aclrtEventElapsedTime, ms, startEvent, endEvent);
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return forward(__func__, &RuntimeApi::aclrtMalloc, devPtr, size, policy);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return forward(__func__, &RuntimeApi::aclrtMallocAlign32, devPtr, size, policy);
}

aclError aclrtFree(void* devPtr) { return forward(__func__, &RuntimeApi::aclrtFree, devPtr); }

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return forward(__func__, &RuntimeApi::aclrtMallocHost, hostPtr, size);
}

aclError aclrtFreeHost(void* hostPtr) {
  return forward(__func__, &RuntimeApi::aclrtFreeHost, hostPtr);
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  return forward(__func__, &RuntimeApi::aclrtMemcpy, dst, destMax, src, count, kind);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return forward(__func__, &RuntimeApi::aclrtMemcpyAsync, dst, destMax, src, count, kind, stream);
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  return forward(__func__, &RuntimeApi::aclrtMemcpy2d, dst, dpitch, src, spitch, width, height,
                 kind);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return forward(__func__, &RuntimeApi::aclrtMemset, devPtr, maxCount, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  return forward(__func__, &RuntimeApi::aclrtMemsetAsync, devPtr, maxCount, value, count, stream);
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  return forward(__func__, &RuntimeApi::aclrtGetMemInfo, attr, free, total);
}

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                          aclrtMemGranularityOptions option, size_t* granularity) {
  return forward(__func__, &RuntimeApi::aclrtMemGetAllocationGranularity, prop, option,
                 granularity);
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* prop, uint64_t flags) {
  return forward(__func__, &RuntimeApi::aclrtMallocPhysical, handle, size, prop, flags);
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return forward(__func__, &RuntimeApi::aclrtFreePhysical, handle);
}

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr,
                                uint64_t flags) {
  return forward(__func__, &RuntimeApi::aclrtReserveMemAddress, virPtr, size, alignment, expectPtr,
                 flags);
}

aclError aclrtReleaseMemAddress(void* virPtr) {
  return forward(__func__, &RuntimeApi::aclrtReleaseMemAddress, virPtr);
}

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags) {
  return forward(__func__, &RuntimeApi::aclrtMapMem, virPtr, size, offset, handle, flags);
}

aclError aclrtUnmapMem(void* virPtr) {
  return forward(__func__, &RuntimeApi::aclrtUnmapMem, virPtr);
}
