#include "core/status.h"

#include <new>

namespace openaclnn {

Text& cause() {
  constinit thread_local Text text;
  return text;
}

Status current_exception_status() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return fail(ACLNN_ERR_INNER, "out of memory");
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
