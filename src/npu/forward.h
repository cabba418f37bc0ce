// A call of an operator that has a page, as the vendor has planned it from descriptors of our
// making: in one part, or in several for long lists.
#pragma once

#include <memory>
#include <vector>

#include "backend/tensor_argument.h"
#include "npu/operators.h"
#include "npu/refusal.h"

namespace openaclnn::npu {

// Good for one launch. The vendor cannot be relied on to repeat an executor: it refuses whenever
// an equal call has been planned before.
class VendorPlan {
 public:
  // Runs the vendor's phase one for every part. If it refuses one, that is no failure: `refusal`
  // says why, and this must not be launched.
  Status make(const Vendor& vendor, const VendorOperator& op, const Plan& plan, Refusal& refusal);

  // The parts run one after the other, so they share the workspace.
  uint64_t workspace_size() const;
  Route route() const { return parts_.size() > 1 ? Route::split : Route::forward; }

  Status launch(const Launch& launch);

 private:
  struct Part {
    // The vendor keeps them by pointer, so they go after the executor.
    std::vector<TensorArgument> descriptors;
    std::unique_ptr<aclOpExecutor, decltype(&aclDestroyAclOpExecutor)> executor{nullptr, nullptr};
    uint64_t workspace_size = 0;
  };

  const VendorOperator* op_ = nullptr;
  std::vector<Part> parts_;
};

}  // namespace openaclnn::npu
