#include "npu/forward.h"

#include <algorithm>

#include "aclnnop/aclnn_ops_math.h"
#include "aclnnop/aclnn_ops_nn.h"

namespace openaclnn::npu {
namespace {

// Calls the vendor's phase one for a step.
struct PhaseOne {
  void* function;
  std::span<const VendorArgument> arguments;
  uint64_t* workspace_size;
  aclOpExecutor** executor;

  template <class Signature, class... Args>
  aclnnStatus call(Args... args) const {
    return reinterpret_cast<Signature*>(function)(args..., workspace_size, executor);
  }
  aclTensor* tensor(ParameterId id) const { return arguments[id].tensor(); }
  aclTensorList* list(ParameterId id) const { return arguments[id].list(); }

  aclnnStatus operator()(const CopyStep& step) const {
    return call<decltype(aclnnForeachCopyGetWorkspaceSize)>(list(step.from), list(step.to));
  }
  aclnnStatus operator()(const SubtractStep& step) const {
    return call<decltype(aclnnForeachSubScalarGetWorkspaceSize)>(
        list(step.from), tensor(step.scalar), list(step.to));
  }
  aclnnStatus operator()(const ScatterStep& step) const {
    return call<decltype(aclnnInplacePutGetWorkspaceSize)>(tensor(step.target), tensor(step.index),
                                                           tensor(step.values), step.accumulate);
  }
  aclnnStatus operator()(const StackStep& step) const {
    return call<decltype(aclnnStackGetWorkspaceSize)>(
        list(step.from), static_cast<int64_t>(step.axis), tensor(step.to));
  }
  aclnnStatus operator()(const ClearStep& step) const {
    return call<decltype(aclnnInplaceZeroGetWorkspaceSize)>(tensor(step.target));
  }
};

// The codes with which the vendor says that it cannot do a call, rather than that it broke.
bool is_refusal(aclnnStatus status) {
  return status == ACLNN_ERR_PARAM_INVALID || status == ACLNN_ERR_INNER_TILING_ERROR ||
         status == ACLNN_ERR_INNER_FIND_KERNEL_ERROR || status == ACLNN_ERR_INNER_NULLPTR;
}

std::span<const View> share_of(const Plan& plan, const Operands& operands, size_t part) {
  if (!is_pairwise(plan) || !operands.parameter->is_list) return operands;
  const size_t first = part * kMaxPairs;
  return operands.subspan(first, std::min(kMaxPairs, operands.size() - first));
}

}  // namespace

Status VendorPlan::make(const Vendor& vendor, const VendorOperator& op, const Plan& plan,
                        Obstacle& refusal) {
  op_ = &op;
  parts_.resize(is_pairwise(plan) ? (plan[0].size() + kMaxPairs - 1) / kMaxPairs : 1);
  for (size_t number = 0; number < parts_.size(); ++number) {
    Part& part = parts_[number];
    for (size_t id = 0; id < plan.parameters().size(); ++id) {
      TRY(part.arguments.at(id).describe(vendor, plan.parameters()[id],
                                         share_of(plan, plan[id], number)));
    }
    aclOpExecutor* executor = nullptr;
    const aclnnStatus status = std::visit(
        PhaseOne{op.phase_one, part.arguments, &part.workspace_size, &executor}, plan.step);
    if (is_refusal(status)) {
      // Taking the messages keeps them from being blamed on a later call.
      const std::string said = vendor.take_messages();
      refusal = obstacle("the vendor refused it with {}{}{}", status, said.empty() ? "" : ": ",
                         said.c_str());
      parts_.clear();
      return kOk;
    }
    TRY(passed_on("phase one", status));
    part.executor = {executor, vendor.api.aclDestroyAclOpExecutor};
  }
  return kOk;
}

uint64_t VendorPlan::workspace_size() const {
  uint64_t largest = 0;
  for (const Part& part : parts_) largest = std::max(largest, part.workspace_size);
  return largest;
}

Status VendorPlan::launch(const Launch& launch) {
  for (Part& part : parts_) {
    // The launch consumes the executor, even when it fails.
    TRY(passed_on("phase two", op_->phase_two(launch.workspace, launch.workspace_size,
                                              part.executor.release(), launch.stream)));
  }
  return kOk;
}

}  // namespace openaclnn::npu
