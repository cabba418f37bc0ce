// The sizes at which the engine changes technique. They are variables because some depend on the
// machine, and so that tests can reach every path with small inputs.
#pragma once

#include <cstdint>

#include "core/lazy.h"
#include "cpu/kernels/machine.h"

namespace openaclnn::cpu {

// What a tile that is staged may hold at most: with its buffer, it fits the first-level cache.
inline constexpr int64_t kMaxTileBytes = 16 << 10;

// Traffic is the bytes that a whole call reads and writes.
struct Thresholds {
  // Below this, handing work to another thread takes longer than doing it.
  int64_t parallel_traffic = 256 << 10;
  // Below this, waking a sleeping thread takes longer than it saves: about 100 µs of one core,
  // on data that left the caches while it slept.
  int64_t waking_traffic = machine().near_last_cache ? 2 << 20 : 1 << 20;
  // The least that one task moves: small enough to even out, large enough to hide its set-up.
  int64_t task_traffic = 256 << 10;
  // What the caller moves in the time that it takes a spinning worker to start and to report back.
  int64_t head_start_traffic = 32 << 10;
  // Below this, cache lines that two threads write cost more than tiles of the best shape gain. See
  // Part.
  int64_t parted_traffic = 8 << 20;
  // A list is checked for overlap between pairs, and then split as a whole, only if its tensors
  // average this much. The check is a sort, which costs more than smaller ones gain.
  int64_t whole_list_traffic_per_pair = 4 << 10;
  // So many descriptors do not fit the second-level cache, and are worth prefetching.
  int64_t long_list = 4096;
  // From here on the result would push itself out of the last cache before anyone read it, so
  // stores bypass the caches and save reading each line first.
  int64_t streaming_traffic = streaming_traffic_on(machine());
  // A near last cache keeps much of what is too large for it, and the processor fetches the rest of
  // a long run in time. Up to here, streaming such runs takes up to twice as long.
  int64_t streaming_traffic_of_runs =
      machine().near_last_cache ? machine().last_cache_bytes / 2 * 3 : streaming_traffic;
  // From here on the data is beyond the caches near a core, and short rows are worth prefetching.
  int64_t distant_traffic = machine().near_last_cache ? streaming_traffic : 2 << 20;

  // Planning a strided move takes as long as moving this many elements, and as many for each axis.
  int64_t few_elements_per_axis = 64;

  int64_t tile_bytes = kMaxTileBytes;
  // How much of the source a tile reads in one piece: four cache lines.
  int64_t tile_source_run = 256;

  // Planning so few updates would take longer than applying them.
  int64_t put_few_updates = 128;
  // Accumulating loads each element, which the processor does ahead by itself within the
  // second-level cache, and a little into a near last one. A larger Put target is worth
  // prefetching.
  int64_t put_prefetched_sums = machine().near_last_cache ? 4 << 20 : 2 << 20;
  // For plain stores, so is one beyond the first, unless even the last is near.
  int64_t put_prefetched_target = machine().near_last_cache ? put_prefetched_sums : 64 << 10;
  // One beyond the last cache is worth prefetching twice.
  int64_t put_distant_target = 8 << 20;
  // One well beyond the first is worth sharing among threads, and so among caches.
  int64_t put_shared_target = 128 << 10;
  // Picking a thread's updates a few at a time costs as much as applying them within the second.
  int64_t put_slowly_shared_target = 4 << 20;
  // Each of those threads may scan every index, so it needs this many to gain anything.
  int64_t put_updates_per_thread = 2 << 10;
  // Nobody can help an owner that starts late, so a sleeping one is woken only for this many.
  int64_t put_waking_updates = 128 << 10;
  // A smaller target is updated in a copy, with no pass to check the indices first, if they take
  // this many times its size.
  int64_t put_copy_ratio = 4;
  // Of this many updates to a distant target, a sample shows how they are spread over lines and
  // pages. Fewer would not pay for that, nor for buckets.
  int64_t put_sampled_updates = 64 << 10;
  int64_t put_sample_size = 1024;
  int64_t put_page_bytes = 4096;
  // Scattered over more pages than a core's address cache (TLB) holds, updates are better sorted
  // into buckets first.
  int64_t put_bucketed_target = machine().quick_page_walks ? INT64_MAX : 12 << 20;
  // The bytes of updates that are sorted at a time. More would bring a few percent.
  int64_t put_round_bytes = 4 << 20;
  // Buckets grow by at most this much, which the scatter kernels take in one go.
  int64_t put_chunk_bytes = 8 << 10;

  static int64_t streaming_traffic_on(const Machine& host);
};

inline Thresholds& thresholds() { return lazy<Thresholds>(); }

}  // namespace openaclnn::cpu
