#include "model/trial.h"

#include <utility>

#include "acl/acl_rt.h"
#include "model/handles.h"
#include "model/mismatch.h"

namespace model {

aclOpExecutor* require_plan(const Call& call, std::span<void* const> handles,
                            const Refusals& expected, uint64_t& workspace_size) {
  auto* executor = reinterpret_cast<aclOpExecutor*>(&workspace_size);  // Must be overwritten.
  const aclnnStatus status =
      plan(call, handles, call.null_workspace_size ? nullptr : &workspace_size,
           call.null_executor ? nullptr : &executor);
  expected.require(std::string(call.op->name) + "GetWorkspaceSize", status);
  if (call.null_executor) return nullptr;
  require((executor != nullptr) == (status == 0), "only success gives an executor");
  return executor;
}

Trial::Trial(Call call, Arena& arena, const Settings& settings)
    : call_(std::move(call)),
      arena_(arena),
      strict_(settings.strict),
      refusals_(plan_refusals(call_, arena.memory(), settings)),
      expected_(arena.memory()) {
  if (!refusals_.none()) return;
  address_status_ = address_status(call_, expected_, settings);
  may_launch_ = address_status_ == 0 && is_safe_to_run(call_, expected_);
}

bool Trial::run(const Conditions& conditions) {
  try {
    if (may_launch_) predict(conditions.instruction_set);
    arena_.upload();
    bool succeeded = false;
    {
      const UnderConditions scope(conditions);
      succeeded = plan_and_launch();
      require(std::fegetround() == conditions.rounding, "the caller's rounding mode is kept");
    }
    arena_.require_contents(succeeded ? expected_ : arena_.memory());
    return succeeded;
  } catch (const Mismatch& mismatch) {
    throw Mismatch(mismatch.what() + ("\n" + describe(conditions) + "\n" + describe(call_)));
  }
}

// Only the operators with a page promise the same bits on every instruction set.
void Trial::predict(const char* instruction_set) {
  if (call_.op->has_page ? !predicted_for_.empty() : predicted_for_ == instruction_set) return;
  if (!predicted_for_.empty()) expected_ = arena_.memory();
  predicted_for_ = instruction_set;
  const UnderConditions plainest({instruction_set});
  outcome_ = behaviour_of(*call_.op).run(call_, expected_);
}

bool Trial::plan_and_launch() {
  const Handles handles(call_);
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = require_plan(call_, handles.arguments(), refusals_, workspace_size);
  was_refused_ = executor == nullptr;
  if (was_refused_) return false;
  if (address_status_ == 0 && !outcome_) {
    require_status("aclDestroyAclOpExecutor", aclDestroyAclOpExecutor(executor), 0);
    return false;
  }
  const aclnnStatus status = outcome_.value_or(address_status_);
  // A launch that sets a shape waits for its work.
  const aclnnStatus deferred = strict_ && !call_.op->sets_shape ? outcome_.value_or(0) : 0;
  Arena scratch;
  void* workspace = workspace_size == 0 ? nullptr : scratch.allocate(workspace_size).pointer();
  require_status(call_.op->name, call_.op->launch(workspace, workspace_size, executor, nullptr),
                 deferred == 0 ? status : 0);
  // A deferred failure is reported in the name of the operator.
  require_status(deferred == 0 ? "aclrtSynchronizeStream" : call_.op->name,
                 aclrtSynchronizeStream(nullptr), deferred);
  was_refused_ = status != 0;
  return status == 0;
}

}  // namespace model
