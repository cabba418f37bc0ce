#include "support/descriptors.h"

#include "support/lists.h"

namespace fuzz {

aclTensorList* Descriptors::create_list(const Members& members) {
  return lists.add(aclCreateTensorList(members.data(), members.size()), members).handle;
}

void Descriptors::create_any_list(model::Choices& choices) {
  fuzz::create_any_list("aclCreateTensorList", aclCreateTensorList, lists, tensors, choices);
}

void Descriptors::destroy_tensor(aclTensor* handle) {
  CHECKED_CALL(Refusals().when(tensors.find(handle).is_bad(), ACLNN_ERR_PARAM_INVALID),
               aclDestroyTensor, handle);
  tensors.kill(handle);
}

void Descriptors::destroy_list(aclTensorList* handle) {
  destroy_with_members("aclDestroyTensorList", aclDestroyTensorList, handle, lists, tensors);
}

void Descriptors::set_address(aclTensor* handle, void* address) {
  const auto tensor = tensors.find(handle);
  Refusals refusals;
  refusals.when(tensor.is_null(), ACLNN_ERR_PARAM_NULLPTR)
      .when(tensor.is_bad(), ACLNN_ERR_PARAM_INVALID);
  if (CHECKED_CALL(refusals, aclSetRawTensorAddr, handle, address)) {
    tensor.object->data = reinterpret_cast<uintptr_t>(address);
  }
}

void Descriptors::destroy_all() {
  for (const auto& list : lists.live()) destroy_list(list.handle);
  for (const auto& tensor : tensors.live()) destroy_tensor(tensor.handle);
}

}  // namespace fuzz
