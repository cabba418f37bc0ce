// No call shows the host touching pinned memory that queued work has yet to write. So, while faults
// are being explained, those pages are closed until the work runs.
#pragma once

#include "strict/stream.h"

namespace openaclnn::strict {

struct Guard;

// Numbers the copies and fills in the order of their queueing.
uint64_t take_turn();

// Only the pages that have no other byte of the block, and only for the last few calls.
void add_guard(ByteRange written, ByteRange block, uint64_t turn, const char* call,
               StreamName stream);

// Opens a range to the work of one turn. It then closes again for the latest work, if that is
// later.
class Unguarded {
 public:
  Unguarded(ByteRange range, uint64_t turn);
  Unguarded(const Unguarded&) = delete;
  Unguarded& operator=(const Unguarded&) = delete;
  ~Unguarded();

 private:
  Guard* latest_ = nullptr;
};

// Before a block is released.
void forget_guards(ByteRange block);

// For the signal handler, which has no lock. If the address is guarded, reports that and opens it.
bool pass_guard(const void* address);

}  // namespace openaclnn::strict
