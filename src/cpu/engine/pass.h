// One pass over memory: how it stores, and how it is divided among threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/function_ref.h"
#include "cpu/engine/inline_task.h"
#include "cpu/engine/thresholds.h"
#include "cpu/engine/tile_buffer.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// The fraction of a piece of work from begin / whole up to end / whole.
struct Share {
  int64_t begin = 0;
  int64_t end = 1;
  int64_t whole = 1;

  bool is_whole() const { return begin == 0 && end == whole; }

  // The same fraction of `units`. Adjacent shares get adjacent parts.
  int64_t first_of(int64_t units) const { return begin == 0 ? 0 : scale(begin, units); }
  int64_t end_of(int64_t units) const { return end == whole ? units : scale(end, units); }

  // The same fraction of a row, cut where an aligned row has the end of a cache line.
  std::pair<int64_t, int64_t> of_row(int64_t count) const {
    const int64_t last = end_of(count);
    return {first_of(count) & -kCacheLine, end == whole ? last : last & -kCacheLine};
  }

 private:
  int64_t scale(int64_t part, int64_t units) const {
    if (int64_t product = 0; !__builtin_mul_overflow(part, units, &product)) return product / whole;
    __extension__ using Wide = __int128;
    return static_cast<int64_t>(Wide{part} * units / whole);
  }
};

class Pass {
 public:
  // `traffic` is the bytes that the whole call reads and writes. A thread's first pass may throw
  // std::bad_alloc, so a call makes one before its first write.
  explicit Pass(int64_t traffic) : Pass(traffic, thresholds()) { TileMemory::reserve(); }
  Pass(const Pass&) = default;
  Pass& operator=(const Pass&) = delete;
  ~Pass() { finish(); }

  // For a result whose lines are in the cache already, which streaming would only evict.
  Pass without_streaming() const {
    finish();  // The copy will not know that earlier stores need a fence.
    Pass cached = *this;
    cached.stream = false;
    return cached;
  }

  // Whether this much traffic would be spread over threads.
  bool is_parallel(int64_t traffic) const { return traffic >= parallel_traffic_ && threads() > 1; }
  static int64_t threads();
  // Whether a list had better be checked for conflicts, and then split as a whole.
  bool is_worth_splitting_list(size_t count, int64_t traffic) const {
    return count > 1 && is_parallel(traffic) &&
           traffic / static_cast<int64_t>(count) >= thresholds().whole_list_traffic_per_pair;
  }

  // For `bytes` that are written in order, and need neither buffers nor prefetching. Starting a
  // tile takes a fifth as long as moving one of the usual size, so these are larger, as long as
  // there are enough to share out evenly.
  int64_t large_tile_bytes(int64_t bytes) const {
    constexpr int64_t kEnoughTiles = 32;
    return std::clamp(bytes / kEnoughTiles, tile_bytes, 8 * tile_bytes);
  }

  // Calls `work` with shares that make up the whole, on several threads if the traffic warrants.
  // Each thread gets a copy of it.
  template <class Work>
  void split(int64_t traffic, Work work) const {
    if (!is_parallel(traffic)) return work(Share{});
    const Division division(traffic);
    run(traffic, division.tasks, [division, work](int64_t index) { work(division[index]); });
  }

  // The same for `count` independent items, cut by weight wherever the items end. A weight is in
  // bytes of traffic.
  void split_list(size_t count, FunctionRef<int64_t(size_t)> weight_of,
                  FunctionRef<void(size_t, Share)> work) const;

  const Kernels& kernels;
  bool stream;
  int64_t tile_bytes;

 private:
  Pass(int64_t traffic, const Thresholds& limits)
      : kernels(current_kernels()),
        stream(traffic >= limits.streaming_traffic),
        tile_bytes(limits.tile_bytes),
        parallel_traffic_(limits.parallel_traffic) {}

  // Equal shares, except that the first is larger by what the caller does while the others start.
  struct Division {
    static constexpr int64_t kWeight = 256;

    explicit Division(int64_t traffic);
    Share operator[](int64_t task) const {
      return {task > 0 ? task * kWeight + lead : 0, (task + 1) * kWeight + lead,
              tasks * kWeight + lead};
    }

    int32_t tasks;
    int32_t lead;
  };

  template <class Body>
  void run(int64_t traffic, int64_t tasks, Body body) const {
    dispatch(traffic, tasks,
             [body, fence = stream ? kernels.finish_streaming : nullptr](int64_t index) {
               body(index);
               if (fence != nullptr) fence();
             });
  }
  void dispatch(int64_t traffic, int64_t tasks, const InlineTask& task) const;
  void finish() const {
    if (stream) kernels.finish_streaming();
  }

  int64_t parallel_traffic_;
};

}  // namespace openaclnn::cpu
