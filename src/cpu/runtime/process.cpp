// Initialisation, and what a program can ask about its surroundings.
#include <unistd.h>

#include <mutex>

#include "core/locks.h"
#include "core/settings.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

// Nothing needs initialising. The count exists so that programs get the vendor's codes.
constinit uint64_t users = 0;
constinit bool finalized = false;

}  // namespace

aclError aclInit(const char* configPath) {
  const std::scoped_lock lock(locks.initialisation);
  if (users > 0) {
    ++users;
    return fail(ACL_ERROR_REPEAT_INITIALIZE, "the runtime is initialised already");
  }
  if (configPath != nullptr && *configPath != '\0' && access(configPath, F_OK) != 0) {
    return fail(ACL_ERROR_INVALID_FILE, "configPath is \"{}\", but there is no such file",
                configPath);
  }
  users = 1;
  finalized = false;
  return kOk;
}

aclError aclFinalize() {
  const std::scoped_lock lock(locks.initialisation);
  if (finalized) return fail(ACL_ERROR_REPEAT_FINALIZE, "the runtime is finalised already");
  users = 0;
  finalized = true;
  return kOk;
}

aclError aclFinalizeReference(uint64_t* refCount) {
  const std::scoped_lock lock(locks.initialisation);
  if (users == 0) return fail(ACL_ERROR_REPEAT_FINALIZE, "no aclInit is left to undo");
  finalized = --users == 0;
  if (refCount != nullptr) *refCount = users;
  return kOk;
}

aclnnStatus aclnnInit(const char* /*configPath*/) { return kOk; }

aclnnStatus aclnnFinalize() { return kOk; }

// All the messages of this back end are ours, and the boundary keeps those.
const char* aclGetRecentErrMsg() { return nullptr; }

const char* aclrtGetSocName() {
  const auto& chip = settings().chip ? settings().chip : settings().named_chip;
  return chip ? chip->name : "CPU";
}

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  TRY(require_argument("majorVersion", majorVersion));
  TRY(require_argument("minorVersion", minorVersion));
  TRY(require_argument("patchVersion", patchVersion));
  *majorVersion = ACL_MAJOR_VERSION;
  *minorVersion = ACL_MINOR_VERSION;
  *patchVersion = ACL_PATCH_VERSION;
  return kOk;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  TRY(require_argument("runMode", runMode));
  *runMode = ACL_HOST;
  return kOk;
}

}  // namespace openaclnn::cpu
