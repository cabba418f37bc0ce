#include "abi/refuse.h"

#include "core/messages.h"
#include "dispatch/boundary.h"

using namespace openaclnn;

aclError openaclnnInternalRefuse(const char* function, aclError status, const char* reason) {
  conclude(function, fail(status, "{}", reason));
  pass_over_messages();
  return status;
}
