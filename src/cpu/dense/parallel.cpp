#include "cpu/dense/parallel.h"

#include <algorithm>
#include <atomic>

#include "core/allocation.h"
#include "core/extents.h"
#include "cpu/engine/pass.h"
#include "cpu/engine/pool.h"
#include "cpu/kernels/element.h"

namespace openaclnn::cpu {

Parallel::Parallel(int64_t items, int64_t item_cost, int64_t scratch_bytes)
    : items_(items), cost_(saturating_product(std::array{items, std::max<int64_t>(item_cost, 1)})) {
  const int64_t worthwhile = cost_ / std::max<int64_t>(thresholds().parallel_traffic / 2, 1);
  threads_ = std::clamp<int64_t>(std::min(worthwhile, items), 1, Pass::threads());
  if (!fits_in_memory(static_cast<uint64_t>(scratch_bytes), static_cast<size_t>(threads_)))
    throw std::bad_alloc();
  scratch_pitch_ = (scratch_bytes + kCacheLine - 1) & -kCacheLine;
  if (scratch_bytes > 0)
    scratch_ =
        allocate_array<std::byte>(static_cast<uint64_t>(threads_ * scratch_pitch_ + kCacheLine));
}

void Parallel::run(Body body) const {
  std::byte* const scratch = scratch_.get() + gap_to(scratch_.get(), kCacheLine);
  const auto alone = [&] {
    if (items_ > 0) body(0, items_, scratch);
  };
  if (threads_ == 1) return alone();

  // Small turns even out threads that start late, and items of unequal cost.
  constexpr int64_t kTurnsPerThread = 8;
  const int64_t turn = std::max<int64_t>(items_ / (threads_ * kTurnsPerThread), 1);
  std::atomic<int64_t> next = 0;
  const auto take_turns = [&](int64_t thread) {
    for (int64_t first = next.fetch_add(turn); first < items_; first = next.fetch_add(turn))
      body(first, std::min(first + turn, items_), scratch + thread * scratch_pitch_);
  };
  run_job({threads_, [&take_turns](int64_t thread) { take_turns(thread); },
           cost_ >= thresholds().waking_traffic},
          threads_, alone);
}

}  // namespace openaclnn::cpu
