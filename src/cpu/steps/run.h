// Runs a plan on host memory, now.
#pragma once

#include "core/plan.h"
#include "core/status.h"

namespace openaclnn::cpu {

Status run(const Plan& plan, const CopyStep& step);
Status run(const Plan& plan, const SubtractStep& step);
Status run(const Plan& plan, const ScatterStep& step);
Status run(const Plan& plan, const StackStep& step);
Status run(const Plan& plan, const ClearStep& step);

// The plan's addresses have been checked. If it fails, or throws std::bad_alloc, nothing is
// written.
inline Status run(const Plan& plan) {
  return std::visit([&](const auto& step) { return run(plan, step); }, plan.step);
}

}  // namespace openaclnn::cpu
