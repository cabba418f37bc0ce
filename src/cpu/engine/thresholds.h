// The sizes at which the engine changes technique. They are variables so that tests can reach
// every path with small inputs.
#pragma once

#include <cstdint>

#include "core/lazy.h"
#include "cpu/kernels/machine.h"

namespace openaclnn::cpu {

// What a tile holds at most if it goes through a buffer. Both then fit the first-level cache.
inline constexpr int64_t kMaxTileBytes = 16 << 10;

// The part of the last cache that one call can count on. A very large one serves dozens of cores.
inline int64_t usable_cache_bytes() {
  const int64_t bytes = machine().last_cache_bytes;
  return bytes > 0 && bytes <= 32 << 20 ? bytes / 8 * 7 : 16 << 20;
}

// Traffic is the bytes that a whole call reads and writes.
struct Thresholds {
  // Below this, handing work to another thread takes longer than doing it.
  int64_t parallel_traffic = 256 << 10;
  // Below this, waking a sleeping thread takes longer than it saves.
  int64_t waking_traffic = 2 << 20;
  // The least that one task moves: small enough to even out, large enough to hide its set-up.
  int64_t task_traffic = 256 << 10;
  // From here on the result would push itself out of the last cache before anyone read it, so
  // stores bypass the caches and save reading each line first.
  int64_t streaming_traffic = usable_cache_bytes();
  // A list is checked for overlap between pairs, and then split as a whole, only if its tensors
  // average this much. The check is a sort, which costs more than smaller ones gain.
  int64_t whole_list_traffic_per_pair = 4 << 10;
  // So many descriptors do not fit the second-level cache, and are worth prefetching.
  int64_t long_list = 4096;
  // Planning a strided move takes as long as moving this many elements.
  int64_t few_elements = 192;
  int64_t tile_bytes = kMaxTileBytes;
  // Rows that lie a multiple of this apart compete for one or two sets of the first-level cache.
  int64_t conflicting_pitch = 2048;

  // A Put target well beyond the first-level cache is worth sharing among threads, and so caches.
  int64_t put_shared_target = 128 << 10;
  // One beyond the second is worth prefetching.
  int64_t put_prefetched_target = 2 << 20;
  // Each thread may scan every index, so it needs this many updates to gain anything.
  int64_t put_updates_per_thread = 2 << 10;
};

inline Thresholds& thresholds() { return lazy<Thresholds>(); }

}  // namespace openaclnn::cpu
