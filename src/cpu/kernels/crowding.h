// Rows that lie a large power of two apart, and so compete for one or two sets of the first-level
// cache.
#pragma once

#include <cstdint>

#include "cpu/kernels/kernels.h"
#include "cpu/kernels/machine.h"

namespace openaclnn::cpu {

inline bool is_crowding(int64_t pitch) {
  return (2 * pitch & (machine().cache_way_bytes - 1)) == 0;
}

inline constexpr int64_t kMoreThanASetHolds = 16;

inline bool are_crowded(int64_t rows, int64_t pitch) {
  return rows >= kMoreThanASetHolds && is_crowding(pitch);
}

// Zen takes up to three times as long to stream such rows a line of each in turn, as one by one.
inline bool are_best_streamed_whole(int64_t rows, int64_t pitch) {
  return rows > 4 && is_crowding(2 * pitch) && machine().near_last_cache;
}

// Whether many lines of one set would be in the queue of stores at once. Longer rows fill it with
// few to a set.
inline bool are_short_and_crowded(const Loop& rows, int64_t row_bytes) {
  return row_bytes <= 5 * kCacheLine && are_crowded(rows.extent, rows.dst_step);
}

inline bool needs_pacing(const Loop& rows, int64_t row_bytes) {
  return are_short_and_crowded(rows, row_bytes) && machine().eager_stores;
}

// Short, crowded rows do not stay in the second-level cache either. On Intel's servers, prefetching
// this many ahead saves up to half of the time; more would push each other out.
inline constexpr int64_t kCrowdedRowsAhead = 2;

// Takes up room in the queue of stores, before a row that needs pacing. On Zen 5 the rows then take
// as little as a third of the time, but on Intel's servers up to three times as long.
[[gnu::always_inline]] inline void pace() {
  [[maybe_unused]] volatile int64_t filler;
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) filler = 0;
}

}  // namespace openaclnn::cpu
