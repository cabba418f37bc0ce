// What the engine knows of the processor, besides its instruction sets.
#pragma once

#include <cstdint>

#include "core/lazy.h"

namespace openaclnn::cpu {

struct Machine {
  static Machine detect();

  int64_t last_cache_bytes = 0;  // 0 if unknown.
  // Whether `rep movsb` has the slow case that move_bytes() avoids.
  bool slow_string_moves = false;
};

// Not constant, so that tests can take the workaround on any machine.
inline Machine& machine() { return lazy<Machine, Machine::detect>(); }

}  // namespace openaclnn::cpu
