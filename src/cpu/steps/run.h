// Runs a plan on host memory, now.
#pragma once

#include "core/plan.h"
#include "core/status.h"
#include "cpu/steps/steps.h"

namespace openaclnn::cpu {

inline Status run(const Plan& plan, const CopyStep& step) {
  copy_pairs(plan[step.from], plan[step.to]);
  return kOk;
}
inline Status run(const Plan& plan, const SubtractStep& step) {
  subtract_pairs(plan[step.from], plan[step.scalar][0], plan[step.to]);
  return kOk;
}
inline Status run(const Plan& plan, const ScatterStep& step) {
  return put(plan[step.target][0], plan[step.index][0], plan[step.values][0], step.accumulate);
}
inline Status run(const Plan& plan, const StackStep& step) {
  stack(plan[step.from], step.axis, step.common, plan[step.to][0]);
  return kOk;
}
inline Status run(const Plan& plan, const ClearStep& step) {
  clear(plan[step.target][0]);
  return kOk;
}

// The plan's addresses have been checked. If it fails, or throws std::bad_alloc, nothing is
// written.
inline Status run(const Plan& plan) {
  return std::visit([&](const auto& step) { return run(plan, step); }, plan.step);
}

}  // namespace openaclnn::cpu
