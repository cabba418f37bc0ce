// From the vendor's descriptors to our views.
//
// We keep no record of the vendor's descriptors, but read them back at every use: the vendor
// changes and destroys them without passing through us.
#pragma once

#include <memory>

#include "backend/backend.h"
#include "npu/vendor.h"

namespace openaclnn::npu {

Status read_list(const Vendor& vendor, const aclTensorList* list, Members& members);
Status read_tensor(const Vendor& vendor, const aclTensor* tensor, Label label,
                   std::unique_ptr<Descriptor>& descriptor);

}  // namespace openaclnn::npu
