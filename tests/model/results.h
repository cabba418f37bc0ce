// What each operator should write, one element at a time.
#pragma once

#include "model/call.h"
#include "model/memory.h"

namespace model {

// Whether a planned call stays within `memory` and is small enough to run. The library must trust
// addresses that it did not hand out, and stride 0 makes vast views of a few bytes.
bool is_safe_to_run(const Call& call, const Memory& memory);

// Applies such a call to `memory`. Fails, with nothing written, only for a bad index.
aclnnStatus run(const Call& call, Memory& memory);

}  // namespace model
