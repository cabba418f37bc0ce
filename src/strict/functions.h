// The runtime functions that strict mode replaces. Each is called under locks.strict.
#pragma once

#include "cpu/runtime/functions.h"

#define OPENACLNN_STRICT_FUNCTIONS(X)  \
  X(aclInit)                           \
  X(aclFinalize)                       \
  X(aclFinalizeReference)              \
  X(aclrtSetDevice)                    \
  X(aclrtResetDevice)                  \
  X(aclrtResetDeviceForce)             \
  X(aclrtGetDevice)                    \
  X(aclrtGetPrimaryCtxState)           \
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
  X(aclrtMallocPhysical)               \
  X(aclrtFreePhysical)                 \
  X(aclrtReserveMemAddress)            \
  X(aclrtReleaseMemAddress)            \
  X(aclrtMapMem)                       \
  X(aclrtUnmapMem)

namespace openaclnn::strict {

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a function's name.
#define OPENACLNN_DECLARE(name) decltype(::name) name;
OPENACLNN_STRICT_FUNCTIONS(OPENACLNN_DECLARE)
#undef OPENACLNN_DECLARE

using cpu::require_argument;

}  // namespace openaclnn::strict
