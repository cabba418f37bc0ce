// Dividing a nest among threads along one loop, where it has too few tiles to share out.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "cpu/engine/nest.h"
#include "cpu/engine/pass.h"

namespace openaclnn::cpu {

struct Slicing {
  // Takes the outermost loop that can be cut evenly, and into long pieces of the destination.
  static std::optional<Slicing> find(std::span<const Loop> loops, int64_t src_size,
                                     int64_t traffic) {
    if (traffic >= thresholds().sliced_traffic) return std::nullopt;
    for (size_t i = loops.size(); i-- > 1;) {
      // A transposition reads 16 bytes at a time.
      const int64_t step = loops[i].src_step == src_size ? std::max<int64_t>(16 / src_size, 1) : 1;
      const bool is_long = loops[i].extent >= std::max<int64_t>(4 * step, 8);
      if (is_long && loops[i].extent * loops[i].dst_step >= thresholds().tile_bytes / 2)
        return Slicing{i, step};
    }
    return std::nullopt;
  }

  // Leaves only that share of the nest. False if it is empty.
  bool narrow(Nest& nest, Share share) const {
    Loop& loop = nest.loop_array[index];
    const auto cut_near = [&](int64_t at) {
      return at == loop.extent ? at : std::min((at + step / 2) & -step, loop.extent);
    };
    const int64_t first = cut_near(share.first_of(loop.extent));
    loop.extent = cut_near(share.end_of(loop.extent)) - first;
    nest.dst += first * loop.dst_step;
    nest.src += first * loop.src_step;
    return loop.extent > 0;
  }

  size_t index;
  int64_t step;  // Cuts are at multiples of this power of two.
};

}  // namespace openaclnn::cpu
