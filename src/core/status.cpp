#include "core/status.h"

#include <new>

namespace openaclnn {

Cause& cause() {
  constinit thread_local Cause current;
  return current;
}

Status KeptFailure::repeat() const {
  if (!empty()) openaclnn::cause() = cause;
  return status;
}

Status KeptFailure::take() {
  const Status taken = repeat();
  status = kOk;
  return taken;
}

openaclnnErrorKind kind_of(int32_t code) {
  switch (code) {
    case ACL_ERROR_INVALID_PARAM:
    case ACLNN_ERR_PARAM_NULLPTR:
    case ACLNN_ERR_PARAM_INVALID:
    case ACLNN_ERR_INNER_TILING_ERROR:
    case ACLNN_ERR_INNER_NULLPTR:
      return OPENACLNN_ERROR_VALUE;
    case ACL_ERROR_RT_MEMORY_ALLOCATION:
      return OPENACLNN_ERROR_MEMORY;
    case ACL_ERROR_OP_NOT_FOUND:
    case ACL_ERROR_API_NOT_SUPPORT:
    case ACL_ERROR_FEATURE_UNSUPPORTED:
    case ACL_ERROR_RT_FEATURE_NOT_SUPPORT:
      return OPENACLNN_ERROR_UNIMPLEMENTED;
    default:
      return OPENACLNN_ERROR_OTHER;
  }
}

Status current_exception_status() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return of_kind(OPENACLNN_ERROR_MEMORY, fail(ACLNN_ERR_INNER, "out of memory"));
  } catch (...) {
    return fail(ACLNN_ERR_INNER, "an unexpected exception was thrown");
  }
}

const char* status_name(int32_t code) {
  struct Name {
    int32_t code;
    const char* text;
  };
  // The build lists the macros of the public headers here. Of two with one value, the first wins.
  static constexpr Name kNames[] = {
      {ACL_SUCCESS, "ACL_SUCCESS"},
#include "status_names.inc"
  };
  for (const Name& name : kNames) {
    if (name.code == code) return name.text;
  }
  return "UNKNOWN";
}

}  // namespace openaclnn
