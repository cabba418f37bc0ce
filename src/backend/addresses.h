// The checks of phase two that need only the addresses, and so hold on every back end.
#pragma once

#include "core/plan.h"
#include "core/status.h"

namespace openaclnn {

// For an output.
[[gnu::cold]] Status refuse_coinciding(Label label, const View& view);
// For a view that is misplaced.
[[gnu::cold]] Status refuse_address(Label label, const View& view);

Status check_each_address(const Plan& plan);

// Each operand with elements has data that is aligned and lies inside the address space.
inline Status check_addresses(const Plan& plan) {
  return plan.may_be_misplaced() ? check_each_address(plan) : kOk;
}

}  // namespace openaclnn
