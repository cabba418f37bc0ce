#include "support/descriptors.h"

#include "support/refusals.h"

namespace fuzz {

aclTensorList* Descriptors::create_list(const Members& members) {
  return lists.add(aclCreateTensorList(members.data(), members.size()), members).handle;
}

void Descriptors::create_any_list(model::Choices& choices) {
  if (choices.one_in(8)) {
    lists.add(aclCreateTensorList(nullptr, choices.any<uint64_t>()), {});
    return;
  }
  if (choices.one_in(16)) {  // Too long to allocate, so it must be refused before it is read.
    const aclTensor* member = nullptr;
    const aclTensorList* list = aclCreateTensorList(&member, UINT64_MAX >> choices.below(12));
    model::require_status("aclCreateTensorList", list == nullptr, true);
    return;
  }
  Members members(choices.below(5));
  for (aclTensor*& member : members) member = tensors.pick(choices).handle;
  create_list(members);
}

void Descriptors::destroy_tensor(aclTensor* handle) {
  CHECKED_CALL(Refusals().when(tensors.find(handle).is_bad(), ACLNN_ERR_PARAM_INVALID),
               aclDestroyTensor, handle);
  tensors.kill(handle);
}

void Descriptors::destroy_list(aclTensorList* handle) {
  const auto list = lists.find(handle);
  Refusals refusals;
  refusals.when(list.is_bad(), ACLNN_ERR_PARAM_INVALID);
  for (aclTensor* member : list.object == nullptr ? Members{} : *list.object) {
    refusals.when(tensors.find(member).is_bad(), ACLNN_ERR_PARAM_INVALID);
    tensors.kill(member);
  }
  CHECKED_CALL(refusals, aclDestroyTensorList, handle);
  lists.kill(handle);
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
