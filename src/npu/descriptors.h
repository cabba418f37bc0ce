// Between the vendor's descriptors and our views.
//
// We keep no record of the vendor's descriptors, but read them back at every use: the vendor
// changes and destroys them without passing through us.
#pragma once

#include <memory>
#include <span>

#include "backend/backend.h"
#include "npu/vendor.h"

namespace openaclnn::npu {

Status read_list(const Vendor& vendor, const aclTensorList* list, Members& members);
Status read_tensor(const Vendor& vendor, const aclTensor* tensor, Label label,
                   std::unique_ptr<Descriptor>& descriptor);

// A new descriptor of the vendor's for one argument, or a list that owns its members.
class VendorArgument {
 public:
  Status describe(const Vendor& vendor, const Parameter& parameter, std::span<const View> views);

  const void* handle() const { return tensor_ ? static_cast<void*>(tensor_.get()) : list_.get(); }

 private:
  template <class Handle>
  using Owned = std::unique_ptr<Handle, aclnnStatus (*)(const Handle*)>;

  Owned<aclTensor> tensor_{nullptr, nullptr};
  Owned<aclTensorList> list_{nullptr, nullptr};
};

}  // namespace openaclnn::npu
