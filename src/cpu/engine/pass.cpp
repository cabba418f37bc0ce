#include "cpu/engine/pass.h"

#include <algorithm>
#include <array>

#include "core/settings.h"
#include "cpu/engine/pool.h"

namespace openaclnn::cpu {
namespace {

constexpr int64_t kMaxTasks = 512;
constexpr int64_t kMaxTasksPerThread = 32;
// What starting on an item costs, as the traffic that takes as long.
constexpr int64_t kItemOverhead = 256;
// What the caller moves in the time that it takes a spinning worker to start and to report back.
constexpr int64_t kHeadStart = 32 << 10;

int64_t useful_threads(int64_t traffic) {
  return std::clamp<int64_t>(2 * traffic / thresholds().parallel_traffic, 1, Pass::threads());
}

}  // namespace

int64_t Pass::threads() { return settings().threads.load(std::memory_order_relaxed); }

// More tasks even out threads that start late or run slowly, but each costs some set-up.
Pass::Division::Division(int64_t traffic) {
  const int64_t takers = std::min(useful_threads(traffic), kMaxTasks);
  const int64_t each = traffic / takers / thresholds().task_traffic;
  tasks = static_cast<int32_t>(
      takers * std::clamp<int64_t>(each, 1, std::min(kMaxTasksPerThread, kMaxTasks / takers)));
  const int64_t head_start = std::min(kHeadStart, traffic / 4);
  const int64_t shared = std::max<int64_t>(traffic - head_start, 1);
  lead = static_cast<int32_t>(head_start * kWeight * tasks / shared);
}

void Pass::dispatch(int64_t traffic, int64_t tasks, const InlineTask& task) const {
  finish();  // Earlier streamed stores must land before another thread touches the same bytes.
  run_job({tasks, task, traffic >= thresholds().waking_traffic}, useful_threads(traffic));
}

void Pass::split_list(size_t count, FunctionRef<int64_t(size_t)> weight_of,
                      FunctionRef<void(size_t, Share)> work) const {
  const auto weight = [&](size_t item) { return weight_of(item) + kItemOverhead; };
  int64_t total = 0;
  for (size_t item = 0; item < count; ++item) total += weight(item);
  const Division division(total);
  const int64_t tasks = division.tasks;

  // Each task starts `offset` bytes into an item.
  struct Cut {
    size_t item;
    int64_t offset;
  };
  std::array<Cut, kMaxTasks + 1> cuts;
  size_t item = 0;
  int64_t passed = 0;
  for (int64_t task = 0; task <= tasks; ++task) {
    const int64_t start = division[task].first_of(total);
    while (item < count && passed + weight(item) <= start) passed += weight(item++);
    cuts[static_cast<size_t>(task)] = {item, start - passed};
  }

  run(total, tasks, [&](int64_t task) {
    const Cut from = cuts[static_cast<size_t>(task)];
    const Cut to = cuts[static_cast<size_t>(task) + 1];
    for (size_t i = from.item; i < to.item || (i == to.item && to.offset > 0); ++i) {
      const int64_t whole = weight(i);
      work(i, {i == from.item ? from.offset : 0, i == to.item ? to.offset : whole, whole});
    }
  });
}

}  // namespace openaclnn::cpu
