// The thread pool.
//
// It is our own because pthreadpool and libgomp hang in the child after fork(), which data loaders
// do, and spin for milliseconds after each call; oneTBB goes serial in the child.
#pragma once

#include <cstdint>

#include "core/function_ref.h"

namespace openaclnn::cpu {

// Runs task(0) to task(count - 1), in any order, on at most `threads` threads of which the caller
// is one. It cannot fail: when the pool is busy or cannot start a thread, the caller does more.
// Workers are in the default floating-point mode. Tasks do not throw.
void run_tasks(int64_t count, int64_t threads, FunctionRef<void(int64_t)> task);

}  // namespace openaclnn::cpu
