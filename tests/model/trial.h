// Makes a call through the C ABI, and compares all that it does with the model.
#pragma once

#include <span>

#include "model/behaviour.h"
#include "model/conditions.h"

namespace model {

// Checks the outcome of phase one, and gives the executor that it made, or nullptr.
aclOpExecutor* require_plan(const Call& call, std::span<void* const> handles,
                            const Refusals& expected, uint64_t& workspace_size);

// Works out what a call should do, so that it can be tried under many conditions.
class Trial {
 public:
  Trial(Call call, Arena& arena, const Settings& settings);

  // Throws Mismatch for a wrong status, a missing message, or a wrong byte in any block.
  // Returns whether the call passed every check and ran its kernels.
  bool run(const Conditions& conditions);

  // Whether the last run was refused. One that is unsafe to launch neither is nor succeeds.
  bool was_refused() const { return was_refused_; }

 private:
  void predict(const char* instruction_set);
  bool plan_and_launch();

  Call call_;
  Arena& arena_;
  bool strict_;
  Refusals refusals_;
  aclnnStatus address_status_ = 0;
  bool may_launch_ = false;
  bool was_refused_ = false;
  // The instruction set that `outcome_` and `expected_` were worked out for.
  std::string_view predicted_for_;
  Outcome outcome_;
  Memory expected_;
};

}  // namespace model
