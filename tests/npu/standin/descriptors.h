// The descriptors of libnnopbase.so, which the operator libraries use as C++ objects.
#pragma once

#include <aclnn/acl_meta.h>

#include <vector>

struct aclTensor {
  std::vector<int64_t> dims;
  std::vector<int64_t> strides;
  std::vector<int64_t> storage_dims;
  int64_t offset = 0;
  aclDataType dtype = ACL_DT_UNDEFINED;
  aclFormat format = ACL_FORMAT_UNDEFINED;
  void* data = nullptr;

  bool operator==(const aclTensor&) const = default;
};

struct aclTensorList {
  std::vector<const aclTensor*> members;

  // The only way to a member: there is no C getter.
  const aclTensor* operator[](uint64_t index) const;
};

namespace standin {

// Each crashes on a dead or foreign handle.
aclTensor& live(const aclTensor* tensor);
const aclTensorList& live(const aclTensorList* list);

}  // namespace standin
