// The cores that the process may use.
#pragma once

#include <sched.h>

#include <cstdint>

namespace openaclnn {

// Those on which any of its threads may run: Linux has no mask for a process, and the caller may be
// pinned. Empty if the kernel does not tell.
cpu_set_t cores_of_process();

// How many of them it can keep busy. Threads beyond its cgroups' quota would only be throttled.
int64_t usable_cores();

}  // namespace openaclnn
