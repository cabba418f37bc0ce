// No call shows the host touching pinned memory that queued work has yet to write. So, while faults
// are being explained, those pages are closed until the work runs.
#pragma once

#include "strict/stream.h"

namespace openaclnn::strict {

// Only the pages that have no other byte of the block, and only for the last few calls.
void add_guard(ByteRange written, ByteRange block, const char* call, StreamName stream);
// Before work touches a range.
void lift_guards(ByteRange range);
// Before a block is released.
void forget_guards(ByteRange block);

// For the signal handler, which has no lock. If the address is guarded, reports that and opens it.
bool pass_guard(const void* address);

}  // namespace openaclnn::strict
