#include "npu/refusal.h"

#include "aclnnop/aclnn_zero.h"
#include "core/settings.h"

namespace openaclnn::npu {
namespace {

// The status of planning to clear one FLOAT.
aclnnStatus plan_simplest_call(const Vendor& vendor, const VendorOperator& zero) {
  constexpr int64_t kOne = 1;
  aclTensor* tensor =
      vendor.api.aclCreateTensor(&kOne, 1, ACL_FLOAT, &kOne, 0, ACL_FORMAT_ND, &kOne, 1, nullptr);
  if (tensor == nullptr) return ACLNN_ERR_INNER;
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = reinterpret_cast<decltype(&aclnnInplaceZeroGetWorkspaceSize)>(
      zero.phase_one)(tensor, &workspace_size, &executor);
  if (status == ACLNN_SUCCESS) vendor.api.aclDestroyAclOpExecutor(executor);
  vendor.api.aclDestroyTensor(tensor);
  static_cast<void>(vendor.take_messages());
  return status;
}

}  // namespace

bool Refusal::is_one(aclnnStatus status) {
  return status == ACLNN_ERR_PARAM_INVALID || status == ACLNN_ERR_INNER_TILING_ERROR ||
         status == ACLNN_ERR_INNER_FIND_KERNEL_ERROR || status == ACLNN_ERR_INNER_NULLPTR;
}

Refusal Refusal::take(const Vendor& vendor, aclnnStatus status) {
  const std::string said = vendor.take_messages();
  return {status, npu::obstacle("the vendor refused it with {}{}{}", status,
                                said.empty() ? "" : ": ", said.c_str())};
}

Status Refusal::require_working_installation(const Vendor& vendor,
                                             const VendorOperators& operators) const {
  // Whoever asked to be warned of each fallback is not misled by them.
  if (status != ACLNN_ERR_INNER_NULLPTR || settings().fallback == OPENACLNN_FALLBACK_WARN)
    return kOk;
  const auto zero = operators.look_up("aclnnInplaceZero");
  if (!zero || plan_simplest_call(vendor, *zero) != status) return kOk;
  return of_kind(OPENACLNN_ERROR_OTHER,
                 fail(status,
                      "the CANN installation cannot load its kernels, not even InplaceZero's for "
                      "one FLOAT (OPENACLNN_FALLBACK=warn would run on the host): {}",
                      obstacle.c_str()));
}

}  // namespace openaclnn::npu
