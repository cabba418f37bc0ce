// One pass over memory: how it stores, and how it is divided among threads.
#pragma once

#include <cstdint>
#include <utility>

#include "core/function_ref.h"
#include "cpu/engine/thresholds.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// The fraction of a piece of work from begin / whole up to end / whole.
struct Share {
  int64_t begin = 0;
  int64_t end = 1;
  int64_t whole = 1;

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
    __extension__ using Wide = __int128;
    return static_cast<int64_t>(Wide{part} * units / whole);
  }
};

class Pass {
 public:
  // `traffic` is the bytes that the whole call reads and writes.
  explicit Pass(int64_t traffic)
      : kernels(current_kernels()), stream(traffic >= thresholds().streaming_traffic) {}
  Pass(const Pass&) = default;
  Pass& operator=(const Pass&) = delete;
  ~Pass() { finish(); }

  // Whether this much traffic would be spread over threads.
  static bool is_parallel(int64_t traffic) {
    return traffic >= thresholds().parallel_traffic && threads() > 1;
  }
  static int64_t threads();

  // Calls `work` with shares that make up the whole, on several threads if the traffic warrants.
  template <class Work>
  void split(int64_t traffic, Work work) const {
    if (is_parallel(traffic)) return split_evenly(traffic, work);
    work(Share{});
  }

  // The same for `count` independent items, cut by bytes wherever the items end.
  void split_list(size_t count, FunctionRef<int64_t(size_t)> traffic_of,
                  FunctionRef<void(size_t, Share)> work) const;

  const Kernels& kernels;
  bool stream;
  int64_t tile_bytes = thresholds().tile_bytes;

 private:
  void split_evenly(int64_t traffic, FunctionRef<void(Share)> work) const;
  void run(int64_t traffic, int64_t tasks, FunctionRef<void(int64_t)> task) const;
  void finish() const {
    if (stream) kernels.finish_streaming();
  }
};

}  // namespace openaclnn::cpu
