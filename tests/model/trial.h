// Makes a call through the C ABI, and compares all that it does with the model.
#pragma once

#include <optional>
#include <span>

#include "model/arena.h"
#include "model/call.h"
#include "model/conditions.h"
#include "model/rules.h"

namespace model {

// Phase one of `call.op`, with one handle for each of its parameters.
aclnnStatus plan(const Call& call, std::span<void* const> handles, uint64_t* workspace_size,
                 aclOpExecutor** executor);

// Phase two.
aclnnStatus launch(Operator op, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                   aclrtStream stream);

// With NULL strides if `terse` and they are row-major.
aclTensor* create_tensor(const Tensor& tensor, bool terse);

// Checks the outcome of phase one, and gives the executor that it made, or nullptr.
aclOpExecutor* require_plan(const Call& call, std::span<void* const> handles, aclnnStatus expected,
                            uint64_t& workspace_size);

// Works out once what a call should do, so that it can be tried under many conditions.
class Trial {
 public:
  Trial(Call call, Arena& arena, const Settings& settings);

  // Whether the call should get past the checks of its descriptors and addresses.
  bool should_launch() const { return reaches_kernels_; }
  // Whether the call should pass every check and run its kernels.
  bool should_succeed() const;

  // Throws Mismatch for a wrong status, a missing message, or a wrong byte in any block.
  void run(const Conditions& conditions);

 private:
  void plan_and_launch();

  Call call_;
  Arena& arena_;
  aclnnStatus plan_status_;
  // Empty if the call must not be launched.
  std::optional<aclnnStatus> launch_status_;
  aclnnStatus synchronize_status_ = 0;
  bool reaches_kernels_ = false;
  Memory expected_;
};

}  // namespace model
