#include "abi/refuse.h"

#include "core/messages.h"
#include "dispatch/boundary.h"

using namespace openaclnn;

aclError openaclnnInternalRefuse(const char* function, aclError status, const char* reason) {
  // It is no finding: clients try many of these, and go on without them.
  tell_thread(function, fail(status, "{}", reason), nullptr);
  pass_over_messages();
  return status;
}
