// The one export that is no part of the API. The tree's library, in src/cann, reports through it.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Fails as a call of `function` would, and returns `status`. The next message replaces this one,
// since clients make many such calls unchecked on the way to the one that they check.
ACL_FUNC_VISIBILITY aclError openaclnnInternalRefuse(const char* function, aclError status,
                                                     const char* reason);

#ifdef __cplusplus
}
#endif
