// Going through the rows of a patch. Each is a new stream, which the processor is slow to notice,
// so the start of a later one is prefetched. A long row prefetches its own rest.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "cpu/kernels/crowding.h"
#include "cpu/kernels/kernels.h"
#include "cpu/kernels/machine.h"

namespace openaclnn::cpu {

class RowWalk {
 public:
  // The bytes that a row spans on each side, upwards from its start.
  [[gnu::always_inline]] RowWalk(const Patch& patch, int64_t dst_bytes, int64_t src_bytes)
      : dst_(patch.dst),
        src_(patch.src),
        rows_(patch.outer),
        paced_(needs_pacing(rows_, dst_bytes)) {
    if (!patch.distant && are_short_and_crowded(rows_, dst_bytes) && !machine().near_last_cache)
      dst_ahead_ = {kCrowdedRowsAhead * rows_.dst_step, dst_bytes};
    // Rows as close as this make one stream.
    const auto close = [] { return machine().near_last_cache ? 2 * kCacheLine : kCacheLine; };
    if (!patch.distant || rows_.extent == 1 ||
        std::max(rows_.dst_step, std::abs(rows_.src_step)) < close())
      return;
    const auto longest = static_cast<uint32_t>(
        std::clamp(std::max(dst_bytes, src_bytes), kCacheLine, kPrefetchedBytes));
    const int64_t distance = uint32_t{kPrefetchedBytes} / longest;
    if (rows_.extent < 2 * distance) return;  // Most would lie beyond the patch, often in a gap.
    dst_ahead_ = {distance * rows_.dst_step, std::min(dst_bytes, kPrefetchedBytes)};
    if (patch.stream && dst_bytes >= kMinStreamedBytes) {
      // Only the lines at a streamed row's ends are read, and only if it has a part of them.
      const bool ragged = !writes_whole_lines(patch.dst, rows_.dst_step, dst_bytes);
      dst_ahead_ = {distance * rows_.dst_step, ragged ? dst_bytes : 0, dst_bytes};
    }
    if (rows_.src_step != 0)
      src_ahead_ = {distance * rows_.src_step, std::min(src_bytes, kPrefetchedBytes)};
  }

  template <class Visit>
  [[gnu::always_inline]] void run(Visit visit) const {
    const RowWalk walk = *this;  // A copy, which stores to the rows cannot alias.
    const auto [count, dst_step, src_step] = walk.rows_;
    if (walk.dst_ahead_.bytes == 0 && walk.src_ahead_.bytes == 0 && !walk.paced_) {
      for (int64_t row = 0; row < count; ++row)
        visit(walk.dst_ + row * dst_step, walk.src_ + row * src_step);
      return;
    }
    for (int64_t row = 0; row < count; ++row) {
      if (walk.paced_) pace();
      walk.src_ahead_.prefetch(walk.src_ + row * src_step);
      walk.dst_ahead_.prefetch(walk.dst_ + row * dst_step);
      visit(walk.dst_ + row * dst_step, walk.src_ + row * src_step);
    }
  }

 private:
  struct Ahead {
    [[gnu::always_inline]] void prefetch(const std::byte* row) const {
      if (bytes == 0) return;
      cpu::prefetch<1>(row, offset);
      for (int64_t at = bytes - 1; at >= kCacheLine / 2; at -= step)
        cpu::prefetch<1>(row, offset + at);
    }

    int64_t offset;
    int64_t bytes;
    int64_t step = kCacheLine;
  };

  std::byte* dst_;
  const std::byte* src_;
  Loop rows_;
  bool paced_;
  Ahead dst_ahead_{};
  Ahead src_ahead_{};
};

}  // namespace openaclnn::cpu
