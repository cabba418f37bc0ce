// What openaclnn does not offer, but torch-npu cannot be loaded without.
//
// Add only what the loader needs: the client turns a feature on if it finds the function. And do
// not return 207000, which it takes for a warning.
#include <stdio.h>

#include "cann/export.h"

static aclError refuse(const char* function) {
  return openaclnnInternalRefuse(function, ACL_ERROR_API_NOT_SUPPORT,
                                 "openaclnn does not implement this function");
}

#define RETURNS(type, value, name) \
  EXPORT type name(void) {         \
    refuse(#name);                 \
    return value;                  \
  }
#define REFUSED(name) \
  EXPORT aclError name(void) { return refuse(#name); }

// The single-operator API, which the client turns to when an aclnn operator is missing.

static aclError refuse_operator(const char* function, const char* type) {
  char reason[256];
  snprintf(reason, sizeof reason,
           "openaclnn does not implement the operator %.100s for this call. It runs only aclnn "
           "operators, and has no operator compiler",
           type != NULL ? type : "(NULL)");
  return openaclnnInternalRefuse(function, ACL_ERROR_OP_NOT_FOUND, reason);
}

EXPORT aclError aclopCompileAndExecute(const char* type) { return refuse_operator(__func__, type); }
EXPORT aclError aclopCompileAndExecuteV2(const char* type) {
  return refuse_operator(__func__, type);
}

RETURNS(void*, NULL, aclopCreateAttr)
RETURNS(void*, NULL, aclCreateDataBuffer)
RETURNS(void*, NULL, aclCreateTensorDesc)
REFUSED(aclopSetAttrBool)
REFUSED(aclopSetAttrDataType)
REFUSED(aclopSetAttrFloat)
REFUSED(aclopSetAttrInt)
REFUSED(aclopSetAttrString)
REFUSED(aclopSetAttrListBool)
REFUSED(aclopSetAttrListFloat)
REFUSED(aclopSetAttrListInt)
REFUSED(aclopSetAttrListListInt)
REFUSED(aclGetTensorDescDimV2)
REFUSED(aclSetTensorDescName)
REFUSED(aclSetTensorFormat)
REFUSED(aclSetTensorPlaceMent)
REFUSED(aclSetTensorShape)

// These get the NULL from above, while the client reports the operator. They leave its message.
EXPORT aclDataType aclGetTensorDescType(void) { return ACL_DT_UNDEFINED; }
EXPORT aclFormat aclGetTensorDescFormat(void) { return ACL_FORMAT_UNDEFINED; }
EXPORT size_t aclGetTensorDescNumDims(void) { return 0; }
EXPORT void aclopDestroyAttr(void) {}
EXPORT void aclDestroyTensorDesc(void) {}
EXPORT aclError aclDestroyDataBuffer(const void* buffer) {
  return buffer == NULL ? ACL_SUCCESS : refuse(__func__);
}

// Dumps and callbacks.
REFUSED(aclmdlInitDump)
REFUSED(aclmdlSetDump)
REFUSED(aclmdlFinalizeDump)
REFUSED(aclrtProcessReport)

// Memory that is shared between processes.
REFUSED(aclrtDeviceGetBareTgid)
REFUSED(aclrtMemExportToShareableHandle)
REFUSED(aclrtMemImportFromShareableHandle)
REFUSED(aclrtMemSetPidToShareableHandle)

// Kernels that were compiled for a device.
REFUSED(aclrtBinaryGetFunction)
REFUSED(aclrtBinaryLoadFromData)
REFUSED(aclrtGetFunctionAddr)
REFUSED(rtDevBinaryRegister)
REFUSED(rtFunctionRegister)
REFUSED(rtGetC2cCtrlAddr)
REFUSED(rtKernelLaunch)

// The profiler.
RETURNS(uint64_t, 0, MsprofGetHashId)
RETURNS(uint64_t, 0, MsprofSysCycleTime)
REFUSED(MsprofRegisterCallback)
REFUSED(MsprofReportAdditionalInfo)
REFUSED(MsprofReportApi)
REFUSED(MsprofReportCompactInfo)
