#include "cpu/engine/pass.h"

#include <algorithm>
#include <array>

#include "core/settings.h"
#include "cpu/engine/pool.h"

namespace openaclnn::cpu {
namespace {

constexpr int64_t kMaxTasks = 512;
// What starting on an item costs, as the traffic that takes as long.
constexpr int64_t kItemOverhead = 256;

// More tasks even out threads that start late or run slowly, but each costs some set-up.
int64_t task_count(int64_t traffic) {
  const int64_t most = traffic / thresholds().task_traffic;
  const int64_t per_thread = std::clamp<int64_t>(most / (8 * Pass::threads()), 2, 32);
  return std::clamp<int64_t>(most, 1, std::min(Pass::threads() * per_thread, kMaxTasks));
}

}  // namespace

int64_t Pass::threads() { return settings().threads.load(std::memory_order_relaxed); }

void Pass::run(int64_t traffic, int64_t tasks, FunctionRef<void(int64_t)> task) const {
  finish();  // Earlier streamed stores must land before another thread touches the same bytes.
  const auto fenced = [&](int64_t index) {
    task(index);
    finish();
  };
  const int64_t useful_threads = 2 * traffic / thresholds().parallel_traffic;
  const Job job{tasks, stream ? FunctionRef<void(int64_t)>(fenced) : task,
                traffic >= thresholds().waking_traffic};
  if (try_run_in_pool(job, std::min(threads(), useful_threads))) return;
  for (int64_t index = 0; index < tasks; ++index) task(index);
}

void Pass::split_evenly(int64_t traffic, FunctionRef<void(Share)> work) const {
  const int64_t tasks = task_count(traffic);
  run(traffic, tasks, [work, tasks](int64_t index) { work({index, index + 1, tasks}); });
}

void Pass::split_list(size_t count, FunctionRef<int64_t(size_t)> traffic_of,
                      FunctionRef<void(size_t, Share)> work) const {
  const auto weight = [&](size_t item) { return traffic_of(item) + kItemOverhead; };
  int64_t total = 0;
  for (size_t item = 0; item < count; ++item) total += weight(item);
  const int64_t tasks = task_count(total);

  // Each task starts `offset` bytes into an item.
  struct Cut {
    size_t item;
    int64_t offset;
  };
  std::array<Cut, kMaxTasks + 1> cuts;
  size_t item = 0;
  int64_t passed = 0;
  for (int64_t task = 0; task <= tasks; ++task) {
    const int64_t start = Share{task, task, tasks}.first_of(total);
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
