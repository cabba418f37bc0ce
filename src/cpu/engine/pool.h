// The thread pool.
//
// It is our own because pthreadpool and libgomp hang in the child after fork(), which data loaders
// do, and spin for milliseconds after each call; oneTBB goes serial in the child.
#pragma once

#include <cstdint>

#include "core/function_ref.h"
#include "cpu/engine/inline_task.h"

namespace openaclnn::cpu {

struct Job {
  int64_t count;
  InlineTask task;  // Does not throw.
  // Waking a thread costs the caller as much as a small job. Such a job only uses workers that
  // are awake, or will stay so.
  bool worth_waking;
};

// Runs task(0) to task(count - 1) on at most `threads` threads, of which the caller is one and
// starts with task(0). Workers are in the default floating-point mode; if one cannot be started,
// the others do more. If the caller should work alone, as when the pool is busy, `alone` is called
// instead.
void run_job(const Job& job, int64_t threads, FunctionRef<void()> alone);

inline void run_job(const Job& job, int64_t threads) {
  run_job(job, threads, [&] {
    for (int64_t index = 0; index < job.count; ++index) job.task(index);
  });
}

}  // namespace openaclnn::cpu
