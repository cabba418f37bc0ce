// From views to new descriptors of a back end.
#pragma once

#include <memory>
#include <span>

#include "backend/backend.h"

namespace openaclnn {

// For what one of a back end's creators has returned.
inline Status require_created(const char* function, const void* handle) {
  return handle != nullptr ? kOk : fail(ACLNN_ERR_INNER, "the vendor's {} returned NULL", function);
}

// The descriptor of one tensor, or a list that owns its members.
class TensorArgument {
 public:
  Status describe(const RuntimeApi& api, const Operator& op, const Declaration& parameter,
                  std::span<const View> views);

  const void* handle() const { return tensor_ ? static_cast<void*>(tensor_.get()) : list_.get(); }

 private:
  template <class Handle>
  using Owned = std::unique_ptr<Handle, aclnnStatus (*)(const Handle*)>;

  Owned<aclTensor> tensor_{nullptr, nullptr};
  Owned<aclTensorList> list_{nullptr, nullptr};
};

}  // namespace openaclnn
