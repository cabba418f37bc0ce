// The two phases, as far as all operators share them.
#pragma once

#include <initializer_list>

#include "backend/backend.h"
#include "core/function_ref.h"
#include "core/plan.h"

namespace openaclnn {

// A tensor or list as the caller passed it.
struct Argument : Declaration {
  Argument(const char* called, Role as, const aclTensor* handle)
      : Declaration{called, as, false}, tensor(handle) {}
  Argument(const char* called, Role as, const aclTensorList* handle)
      : Declaration{called, as, true}, list(handle) {}

  bool is_null() const { return tensor == nullptr && list == nullptr; }

  const aclTensor* tensor = nullptr;
  const aclTensorList* list = nullptr;
};

// An operator's own part of phase one: it applies its rules to the operands, which are sound and
// in the order of the arguments, and sets the plan's step. The chip may be nullptr.
using Planner = FunctionRef<Status(Plan&, const Chip*)>;

aclnnStatus phase_one(const char* function, const Operator& op,
                      std::initializer_list<Argument> arguments, Planner planner,
                      uint64_t* workspace_size, aclOpExecutor** executor) noexcept;

aclnnStatus phase_two(const Operator& op, aclOpExecutor* executor, const Launch& launch) noexcept;

// How the thread's last launch ran.
const char* last_route();

}  // namespace openaclnn
