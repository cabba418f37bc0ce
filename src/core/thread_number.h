#pragma once

#include <atomic>
#include <cstdint>

namespace openaclnn {

// Threads get consecutive numbers, which spread them evenly over the shards of a shared structure.
inline uint64_t thread_number() {
  constinit static std::atomic<uint64_t> threads_seen{0};
  constinit thread_local uint64_t number = 0;
  if (number == 0) number = threads_seen.fetch_add(1, std::memory_order_relaxed) + 1;
  return number;
}

}  // namespace openaclnn
