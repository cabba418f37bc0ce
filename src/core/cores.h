// The cores that the process may use.
#pragma once

#include <sched.h>

#include <cstdint>

#include "core/function_ref.h"

namespace openaclnn {

// Visits the id of each thread of the process.
void for_each_thread(FunctionRef<void(int64_t)> visit);

// Those on which any of its threads may run: Linux has no mask for a process, and the caller may be
// pinned. Empty if the kernel does not tell.
cpu_set_t cores_of_process();

// How many of them it can keep busy. Threads beyond its cgroups' quota would only be throttled.
int64_t usable_cores();

}  // namespace openaclnn
