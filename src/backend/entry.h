// Calls an entry of a back end's table, which the vendor's library may lack.
#pragma once

#include "core/status.h"

namespace openaclnn {

inline Status missing_entry() {
  return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the vendor's library does not have this function");
}

template <class Function, class... Args>
Status call_entry(Function entry, Args... args) {
  return entry != nullptr ? Status(entry(args...)) : missing_entry();
}

}  // namespace openaclnn
