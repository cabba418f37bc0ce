// What the calls for virtual memory take.
#pragma once

#include "acl/acl.h"

namespace openaclnn::test {

constexpr int64_t kGranule = 2 << 20;

constexpr aclrtPhysicalMemProp kDeviceMemory{ACL_MEM_HANDLE_TYPE_NONE,
                                             ACL_MEM_ALLOCATION_TYPE_PINNED,
                                             ACL_HBM_MEM_HUGE,
                                             {0, ACL_MEM_LOCATION_TYPE_DEVICE},
                                             0};

}  // namespace openaclnn::test
