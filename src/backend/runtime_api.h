// The runtime and descriptor functions, as a table that each back end fills.
//
// The entries have the vendor's signatures. That lets the NPU back end fill them straight from
// dlsym, with no code of ours in between.
#pragma once

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"

// Those that the vendor has in libacl_rt.so.
#define OPENACLNN_RUNTIME_FUNCTIONS(X) \
  X(aclInit)                           \
  X(aclFinalize)                       \
  X(aclFinalizeReference)              \
  X(aclGetRecentErrMsg)                \
  X(aclrtGetSocName)                   \
  X(aclrtGetVersion)                   \
  X(aclrtGetRunMode)                   \
  X(aclrtGetDeviceCount)               \
  X(aclrtSetDevice)                    \
  X(aclrtResetDevice)                  \
  X(aclrtResetDeviceForce)             \
  X(aclrtGetDevice)                    \
  X(aclrtGetPrimaryCtxState)           \
  X(aclrtDeviceCanAccessPeer)          \
  X(aclrtDeviceEnablePeerAccess)       \
  X(aclrtSetDeviceSatMode)             \
  X(aclrtSetOpExecuteTimeOut)          \
  X(aclrtSetSysParamOpt)               \
  X(aclrtGetSysParamOpt)               \
  X(aclrtCtxSetSysParamOpt)            \
  X(aclrtSynchronizeDevice)            \
  X(aclrtCreateContext)                \
  X(aclrtDestroyContext)               \
  X(aclrtSetCurrentContext)            \
  X(aclrtGetCurrentContext)            \
  X(aclrtCreateStream)                 \
  X(aclrtCreateStreamWithConfig)       \
  X(aclrtDestroyStream)                \
  X(aclrtDestroyStreamForce)           \
  X(aclrtSynchronizeStream)            \
  X(aclrtSynchronizeStreamWithTimeout) \
  X(aclrtStreamQuery)                  \
  X(aclrtStreamWaitEvent)              \
  X(aclrtCreateEvent)                  \
  X(aclrtCreateEventWithFlag)          \
  X(aclrtCreateEventExWithFlag)        \
  X(aclrtDestroyEvent)                 \
  X(aclrtRecordEvent)                  \
  X(aclrtResetEvent)                   \
  X(aclrtSynchronizeEvent)             \
  X(aclrtQueryEventStatus)             \
  X(aclrtEventElapsedTime)             \
  X(aclrtMalloc)                       \
  X(aclrtMallocAlign32)                \
  X(aclrtFree)                         \
  X(aclrtMallocHost)                   \
  X(aclrtFreeHost)                     \
  X(aclrtMemcpy)                       \
  X(aclrtMemcpyAsync)                  \
  X(aclrtMemcpy2d)                     \
  X(aclrtMemset)                       \
  X(aclrtMemsetAsync)                  \
  X(aclrtGetMemInfo)                   \
  X(aclrtMemGetAllocationGranularity)  \
  X(aclrtMallocPhysical)               \
  X(aclrtFreePhysical)                 \
  X(aclrtReserveMemAddress)            \
  X(aclrtReleaseMemAddress)            \
  X(aclrtMapMem)                       \
  X(aclrtUnmapMem)

// Those that the vendor has in libnnopbase.so.
#define OPENACLNN_DESCRIPTOR_FUNCTIONS(X) \
  X(aclnnInit)                            \
  X(aclnnFinalize)                        \
  X(aclCreateTensor)                      \
  X(aclInitTensor)                        \
  X(aclDestroyTensor)                     \
  X(aclCreateTensorList)                  \
  X(aclDestroyTensorList)                 \
  X(aclGetTensorListSize)                 \
  X(aclGetViewShape)                      \
  X(aclGetStorageShape)                   \
  X(aclGetViewStrides)                    \
  X(aclGetViewOffset)                     \
  X(aclGetFormat)                         \
  X(aclGetDataType)                       \
  X(aclGetRawTensorAddr)                  \
  X(aclSetRawTensorAddr)                  \
  X(aclCreateScalar)                      \
  X(aclDestroyScalar)                     \
  X(aclCreateScalarList)                  \
  X(aclDestroyScalarList)                 \
  X(aclGetScalarListSize)                 \
  X(aclCreateIntArray)                    \
  X(aclDestroyIntArray)                   \
  X(aclGetIntArraySize)                   \
  X(aclCreateFloatArray)                  \
  X(aclDestroyFloatArray)                 \
  X(aclGetFloatArraySize)                 \
  X(aclCreateBoolArray)                   \
  X(aclDestroyBoolArray)                  \
  X(aclGetBoolArraySize)

// Also in libnnopbase.so. They are called only for executors that are not ours, so the CPU back
// end leaves them empty.
#define OPENACLNN_EXECUTOR_FUNCTIONS(X) \
  X(aclSetAclOpExecutorRepeatable)      \
  X(aclDestroyAclOpExecutor)            \
  X(aclSetInputTensorAddr)              \
  X(aclSetOutputTensorAddr)             \
  X(aclSetTensorAddr)                   \
  X(aclSetDynamicInputTensorAddr)       \
  X(aclSetDynamicOutputTensorAddr)      \
  X(aclSetDynamicTensorAddr)

namespace openaclnn {

// The limits of aclrtMemcpy2d.
inline constexpr int64_t kMaxCopyWidth = 5'000'000;
inline constexpr int64_t kMaxCopyHeight = 5'242'880;

// An entry that is nullptr is reported as missing when it is called.
struct RuntimeApi {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define OPENACLNN_ENTRY(name) decltype(&::name) name = nullptr;
  OPENACLNN_RUNTIME_FUNCTIONS(OPENACLNN_ENTRY)
  OPENACLNN_DESCRIPTOR_FUNCTIONS(OPENACLNN_ENTRY)
  OPENACLNN_EXECUTOR_FUNCTIONS(OPENACLNN_ENTRY)
#undef OPENACLNN_ENTRY
};

}  // namespace openaclnn
