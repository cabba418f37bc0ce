// A libascendcl.so that passes its calls on to openaclnn, from its constructor too.
#include <dlfcn.h>
#include <stddef.h>

#include "acl/acl.h"

#define OURS(name) \
  (__extension__(__typeof__(name)*) dlsym(dlopen(OPENACLNN_LIBRARY, RTLD_NOW), #name))

aclError aclrtGetDeviceCount(uint32_t* count) { return OURS(aclrtGetDeviceCount)(count); }

aclError aclrtSynchronizeStream(aclrtStream stream) { return OURS(aclrtSynchronizeStream)(stream); }

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  return OURS(aclrtMemcpy)(dst, destMax, src, count, kind);
}

__attribute__((constructor)) static void start(void) { OURS(aclrtSynchronizeStream)(NULL); }
