// What the engine knows of the processor, besides its instruction sets.
#pragma once

#include <cstdint>

#include "core/lazy.h"

namespace openaclnn::cpu {

struct Machine {
  static Machine detect();

  int64_t last_cache_bytes = 0;  // 0 if unknown.
  // Addresses this far apart compete for the same few places in the first-level cache.
  int64_t cache_way_bytes = 4096;

  // AMD's Zen has these three. The defaults suit Intel's servers.

  // The last cache sits beside a few cores, whose own prefetching keeps up with it. Asking for its
  // lines as well takes up to a third longer.
  bool near_last_cache = false;
  // `rep movsb`, on which the C library relies, is slow to start and has a very slow case.
  bool slow_string_moves = false;
  // Missing the address cache (TLB) costs less than sorting updates to avoid it.
  bool quick_page_walks = false;

  // From Zen 5 on: lines are fetched for so many queued stores at once that, in one set of the
  // cache, the later lines push out the earlier before those are written.
  bool eager_stores = false;
};

// Not constant, so that tests can take the paths of other machines.
inline Machine& machine() { return lazy<Machine, Machine::detect>(); }

}  // namespace openaclnn::cpu
