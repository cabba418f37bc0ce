// Dividing loops among threads along one of them, where they have too few tiles to share out.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>

#include "cpu/engine/pass.h"

namespace openaclnn::cpu {

struct Part {
  // Shortens to a share the outermost loop that can be cut evenly, and into long pieces of the
  // destination. If there is none, or `traffic` is large, it changes nothing.
  static std::optional<Part> take(std::span<Loop> loops, int64_t src_size, int64_t traffic,
                                  Share share) {
    if (traffic >= thresholds().few_tiles_traffic) return std::nullopt;
    for (size_t i = loops.size(); i-- > 1;) {
      Loop& loop = loops[i];
      // A transposition reads 16 bytes at a time.
      const int64_t step = loop.src_step == src_size ? std::max<int64_t>(16 / src_size, 1) : 1;
      if (loop.extent < std::max<int64_t>(4 * step, 8) ||
          loop.extent * std::abs(loop.dst_step) < thresholds().tile_bytes / 2)
        continue;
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

  size_t loop;
  int64_t first;
  int64_t extent;
  Offsets at;
};

}  // namespace openaclnn::cpu
