// The vendor's runtime and descriptor functions, and how their failures become ours.
#pragma once

#include <string>

#include "backend/runtime_api.h"
#include "core/status.h"

namespace openaclnn::npu {

struct Vendor {
  RuntimeApi api;
  // aclTensorList::operator[], since list members have no C getter.
  const aclTensor* (*list_member)(const aclTensorList*, uint64_t) = nullptr;
  // Goes before the name of one of its libraries. Empty for the loader's path.
  std::string folder;
  std::string runtime_path;

  std::string finding() const { return runtime_path + " reports a device"; }

  // Takes its unread messages, as one line.
  std::string take_messages() const;
};

// Keeps the vendor's status. Its message follows ours in aclGetRecentErrMsg.
inline Status passed_on(const char* function, int32_t status) {
  return status == ACL_SUCCESS ? kOk
                               : fail(status, "the vendor's {} returned {}", function, status);
}

#define CALL_VENDOR(vendor, function, ...) \
  ::openaclnn::npu::passed_on(#function, (vendor).api.function(__VA_ARGS__))

}  // namespace openaclnn::npu
