// Watches operator new, through which the library makes all its allocations but aclrtMalloc's.
#pragma once

#include <cstdint>

namespace openaclnn::test::heap {

int64_t live_bytes();
int64_t live_blocks();

// The most that was live since the last call.
int64_t take_peak_bytes();

// Lets `successes` allocations through and fails the next, and with `persist` all that follow.
void start_failing(int64_t successes, bool persist);

// Returns how many of those successes were left, or a negative number if an allocation failed.
int64_t stop_failing();

}  // namespace openaclnn::test::heap
