// libacl_rt.so: functions that the library only forwards. They note their arguments, and refuse.
#include <acl/acl.h>

#include "ledger.h"

using namespace standin;

namespace {

int note(const char* function, const Words& arguments) {
  accepts_unknown_call(arguments);
  return refuse(ACL_ERROR_RT_NO_PERMISSION, function);
}

}  // namespace

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) { return note(__func__, words(mode)); }

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                          aclrtMemGranularityOptions option, size_t* granularity) {
  return note(__func__, words(prop, option, granularity));
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* prop, uint64_t flags) {
  return note(__func__, words(handle, size, prop, flags));
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) { return note(__func__, words(handle)); }

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr,
                                uint64_t flags) {
  return note(__func__, words(virPtr, size, alignment, expectPtr, flags));
}

aclError aclrtReleaseMemAddress(void* virPtr) { return note(__func__, words(virPtr)); }

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags) {
  return note(__func__, words(virPtr, size, offset, handle, flags));
}

aclError aclrtUnmapMem(void* virPtr) { return note(__func__, words(virPtr)); }
