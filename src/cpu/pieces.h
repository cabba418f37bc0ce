// Cutting a count into pieces of one size, which is positive.
#pragma once

#include <cstdint>

namespace openaclnn::cpu {

// How many pieces cover it. No count overflows.
constexpr int64_t divide_up(int64_t count, int64_t size) {
  return count / size + (count % size > 0 ? 1 : 0);
}

// How much those pieces hold.
constexpr int64_t round_up(int64_t count, int64_t size) { return divide_up(count, size) * size; }

}  // namespace openaclnn::cpu
