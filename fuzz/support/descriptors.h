// The tensors and lists that an input has made.
#pragma once

#include <vector>

#include "aclnn/acl_meta.h"
#include "model/tensor.h"
#include "support/pool.h"

namespace fuzz {

using Members = std::vector<aclTensor*>;

// Each action calls the library, checks the outcome and updates the model.
class Descriptors {
 public:
  explicit Descriptors(AllHandles& all) : tensors(all), lists(all) {}

  aclTensorList* create_list(const Members& members);
  void create_any_list(model::Choices& choices);
  void destroy_tensor(aclTensor* handle);
  void destroy_list(aclTensorList* handle);
  void set_address(aclTensor* handle, void* address);
  void destroy_all();

  Pool<aclTensor*, model::Tensor> tensors;
  Pool<aclTensorList*, Members> lists;
};

}  // namespace fuzz
