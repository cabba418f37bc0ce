// Dividing loops among threads along one of them. Shares of tiles can meet in the middle of every
// row, and the threads then fight over a cache line in each.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>

#include "cpu/engine/pass.h"

namespace openaclnn::cpu {

struct Part {
  // Shortens the outermost suitable loop to a share of it. Gives nothing, and changes nothing, if
  // there is none or `traffic` is large. Which loop it takes does not depend on the share.
  static std::optional<Part> take(std::span<Loop> loops, int64_t src_size, int64_t traffic,
                                  Share share) {
    if (traffic >= thresholds().parted_traffic) return std::nullopt;
    for (size_t i = loops.size(); i-- > 1;) {
      Loop& loop = loops[i];
      // A transposition reads 16 bytes at a time, and is slow in thin bands.
      const bool transposes = loop.src_step == src_size;
      const int64_t step = transposes ? std::max<int64_t>(16 / src_size, 1) : 1;
      if (!is_suitable(loop, transposes ? std::max<int64_t>(2 * step, 16) : 2, traffic)) continue;
      const auto cut_near = [&](int64_t at) {
        return at == loop.extent ? at : std::min((at + step / 2) & -step, loop.extent);
      };
      const int64_t first = cut_near(share.first_of(loop.extent));
      loop.extent = cut_near(share.end_of(loop.extent)) - first;
      return Part{i, first, loop.extent, loop.times(first)};
    }
    return std::nullopt;
  }

  bool is_empty() const { return extent == 0; }

  size_t loop;  // Its place among the loops.
  int64_t first;  // Where the part starts in it.
  int64_t extent;
  Offsets at;  // The same as `first`, in bytes.

 private:
  // Whether every task gets `least` turns of it, and it spans far more than the lines at its cuts.
  static bool is_suitable(const Loop& loop, int64_t least, int64_t traffic) {
    constexpr int64_t kTilesInATask = 16;
    const int64_t tile_bytes = thresholds().tile_bytes;
    const int64_t tasks = std::max<int64_t>(traffic / (kTilesInATask * tile_bytes), 2);
    return loop.extent >= std::max<int64_t>(least * tasks, 8) &&
           loop.extent * std::abs(loop.dst_step) >= tile_bytes / 2;
  }
};

}  // namespace openaclnn::cpu
