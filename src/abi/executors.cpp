// The exports that take an executor.
#include "abi/forward.h"
#include "dispatch/executor.h"

using namespace openaclnn;

namespace {

// Runs `ours`, unless the executor belongs to one of the vendor's other operators.
template <class Function, class Ours, class... Args>
aclnnStatus on_executor(const char* function, Function RuntimeApi::* entry, Ours ours,
                        aclOpExecutor* executor, Args... args) noexcept {
  return guarded(function, [&]() -> Status {
    TRY(require_pointer("executor", executor, ACLNN_ERR_INNER_NULLPTR));
    const Function vendors = backend().api().*entry;
    return vendors != nullptr && !is_tagged(executor) ? vendors(executor, args...)
                                                      : int32_t{ours()};
  });
}

aclnnStatus set_address(const char* function, decltype(&aclSetTensorAddr) RuntimeApi::* entry,
                        Among among, aclOpExecutor* executor, size_t index, aclTensor* tensor,
                        void* address) noexcept {
  const auto ours = [&] { return rebind(executor, among, index, tensor, address); };
  return on_executor(function, entry, ours, executor, index, tensor, address);
}

aclnnStatus set_address(const char* function,
                        decltype(&aclSetDynamicTensorAddr) RuntimeApi::* entry, Among among,
                        aclOpExecutor* executor, size_t position, size_t member,
                        aclTensorList* list, void* address) noexcept {
  const auto ours = [&] { return rebind_member(executor, among, position, member, list, address); };
  return on_executor(function, entry, ours, executor, position, member, list, address);
}

}  // namespace

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  const auto ours = [&] {
    Executor* found = nullptr;
    TRY(find_executor(executor, found));
    backend().note_repeatable(found->plan);
    found->repeatable = true;
    return kOk;
  };
  return on_executor(__func__, &RuntimeApi::aclSetAclOpExecutorRepeatable, ours, executor);
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  const auto ours = [&] { return take_handle<Executor>(executor) ? kOk : dead_executor(executor); };
  return on_executor(__func__, &RuntimeApi::aclDestroyAclOpExecutor, ours, executor);
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetInputTensorAddr, Among::inputs, executor, index,
                     tensor, addr);
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                         size_t relativeIndex, aclTensorList* tensors, void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetDynamicInputTensorAddr, Among::inputs, executor,
                     irIndex, relativeIndex, tensors, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetOutputTensorAddr, Among::outputs, executor, index,
                     tensor, addr);
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                          size_t relativeIndex, aclTensorList* tensors,
                                          void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetDynamicOutputTensorAddr, Among::outputs, executor,
                     irIndex, relativeIndex, tensors, addr);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetTensorAddr, Among::all, executor, index, tensor,
                     addr);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* tensors, void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetDynamicTensorAddr, Among::all, executor, irIndex,
                     relativeIndex, tensors, addr);
}

aclnnStatus AclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetInputTensorAddr, Among::inputs, executor, index,
                     tensor, addr);
}

aclnnStatus AclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                         size_t relativeIndex, aclTensorList* tensors, void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetDynamicInputTensorAddr, Among::inputs, executor,
                     irIndex, relativeIndex, tensors, addr);
}

aclnnStatus AclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetOutputTensorAddr, Among::outputs, executor, index,
                     tensor, addr);
}

aclnnStatus AclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                          size_t relativeIndex, aclTensorList* tensors,
                                          void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetDynamicOutputTensorAddr, Among::outputs, executor,
                     irIndex, relativeIndex, tensors, addr);
}

aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetTensorAddr, Among::all, executor, index, tensor,
                     addr);
}

aclnnStatus AclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* tensors, void* addr) {
  return set_address(__func__, &RuntimeApi::aclSetDynamicTensorAddr, Among::all, executor, irIndex,
                     relativeIndex, tensors, addr);
}
