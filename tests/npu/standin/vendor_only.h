// An operator that only the vendor has: out = -self.
#pragma once

#include <aclnn/acl_meta.h>

extern "C" {
aclnnStatus aclnnVendorOnlyGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnVendorOnly(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream);
}
