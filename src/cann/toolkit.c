// What torch-npu asks of the toolkit before it runs anything, and must have an answer to.
#include <string.h>
#include <unistd.h>

#include "cann/export.h"
#include "openaclnn/openaclnn.h"

// From 9.1.0 on, torch-npu sends casts to ForeachCopy, whose page refuses them.
static const char kVersion[] = "9.0.0";

static aclError refuse_argument(const char* function, const char* reason) {
  return openaclnnInternalRefuse(function, ACL_ERROR_INVALID_PARAM, reason);
}

// `version` is a structure that starts with the text.
EXPORT aclError aclsysGetCANNVersion(int32_t package, char* version) {
  enum { kDriver = 7 };
  if (version == NULL) return refuse_argument(__func__, "version is NULL");
  if (package < 0 || package >= kDriver)
    return refuse_argument(__func__, "name must be from 0 to 6, since there is no driver");
  memcpy(version, kVersion, sizeof kVersion);
  return ACL_SUCCESS;
}

EXPORT aclError aclsysGetVersionStr(const char* package, char* version) {
  if (package == NULL || version == NULL) return refuse_argument(__func__, "an argument is NULL");
  if (strcmp(package, "driver") == 0) return refuse_argument(__func__, "there is no driver");
  memcpy(version, kVersion, sizeof kVersion);
  return ACL_SUCCESS;
}

// The figures are those of the host.
EXPORT aclError aclGetDeviceCapability(uint32_t device, int32_t what, int64_t* value) {
  enum { kMatrixCores, kVectorCores, kCacheBytes };
  if (value == NULL) return refuse_argument(__func__, "value is NULL");
  if (device != 0)
    return openaclnnInternalRefuse(__func__, ACL_ERROR_RT_INVALID_DEVICEID, "the only device is 0");
  if (what < kMatrixCores || what > kCacheBytes)
    return refuse_argument(__func__, "deviceInfo must be from 0 to 2");
  const long answer =
      what == kCacheBytes ? sysconf(_SC_LEVEL2_CACHE_SIZE) : (long)openaclnnGetThreadCount();
  *value = answer > 0 ? answer : 0;
  return ACL_SUCCESS;
}

// These two configure what is in unsupported.c. A refusal here would end the client before it has
// asked for anything, or has named the operator that it lacks.
EXPORT int32_t HcclSetConfig(void) { return 0; }
EXPORT aclError aclSetCompileopt(void) { return ACL_SUCCESS; }

// There is no log of the toolkit to write to.
EXPORT void aclAppLog(void) {}
