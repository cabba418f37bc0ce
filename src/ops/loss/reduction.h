// The `reduction` of a loss.
#pragma once

#include "core/status.h"

namespace openaclnn {

inline constexpr int64_t kNoReduction = 0;
inline constexpr int64_t kMeanReduction = 1;
inline constexpr int64_t kSumReduction = 2;

inline Status require_loss_reduction(int64_t reduction) {
  if (reduction >= kNoReduction && reduction <= kSumReduction) return kOk;
  return invalid("reduction is {}, but must be 0 (none), 1 (mean) or 2 (sum)", reduction);
}

}  // namespace openaclnn
