#include "npu/forward.h"

#include <algorithm>

namespace openaclnn::npu {
namespace {

size_t members_per_part(const Plan& plan) { return plan.op().page->max_members; }

Views share_of(const Plan& plan, const Operands& operands, size_t part) {
  const size_t most = members_per_part(plan);
  if (most == 0 || !operands.parameter->is_list()) return operands;
  return operands.subspan(part * most, std::min(most, operands.size() - part * most));
}

}  // namespace

Status VendorPlan::make(const Vendor& vendor, const VendorOperator& op, const Plan& plan,
                        Refusal& refusal) {
  op_ = &op;
  const size_t most = members_per_part(plan);
  parts_.resize(most > 0 ? (plan[0].size() + most - 1) / most : 1);
  for (size_t number = 0; number < parts_.size(); ++number) {
    Part& part = parts_[number];
    std::vector<Argument> arguments;
    for (const Parameter& parameter : plan.parameters()) {
      arguments.push_back(parameter.value);
      if (!parameter.holds_tensors()) continue;
      TensorArgument& described = part.descriptors.emplace_back();
      TRY(described.describe(vendor.api, plan.op(), parameter,
                             share_of(plan, plan.operands(parameter), number)));
      arguments.back() = described.handle();
    }
    aclOpExecutor* executor = nullptr;
    const aclnnStatus status =
        plan.op().call_vendor(op.phase_one, arguments.data(), &part.workspace_size, &executor);
    if (Refusal::is_one(status)) {
      refusal = Refusal::take(vendor, status);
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
