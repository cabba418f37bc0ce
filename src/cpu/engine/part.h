// Dividing loops among threads along one of them. Shares of tiles can meet in the middle of every
// row, and the threads then fight over a cache line in each.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>

#include "cpu/engine/pass.h"

namespace openaclnn::cpu {

struct Part {
  // Shortens the outermost suitable loop to a share of it. If there is none or `traffic` is large,
  // the share is left to be taken of the tiles. Which loop it takes does not depend on the share.
  static Part take(std::span<Loop> loops, int64_t src_size, int64_t traffic, Share share) {
    if (share.is_whole() || traffic >= thresholds().parted_traffic) return {share};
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
      return {Share{}, i, first, loop.times(first), loop.extent == 0};
    }
    return {share};
  }

  Share of_tiles;  // Of those that the loops now have.
  size_t loop = 0;  // The place of the one that was shortened.
  int64_t first = 0;  // Where the part starts in it.
  Offsets at = {};  // The same, in bytes.
  bool is_empty = false;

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
