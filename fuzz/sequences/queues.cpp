#include "sequences/queues.h"

#include <algorithm>
#include <utility>

namespace fuzz {
namespace {

bool may_be_in_cycle(const Task& task) { return task.awaited && task.awaited->was_awaited_early; }

bool races(const Queue& queue, const Access& access) {
  return std::ranges::any_of(queue.tasks, [&](const Task& task) {
    return std::ranges::any_of(task.accesses,
                               [&](const Access& a) { return a.races_with(access); });
  });
}

bool races(const Queue& one, const Queue& other) {
  return std::ranges::any_of(one.tasks, [&](const Task& task) {
    return std::ranges::any_of(task.accesses, [&](const Access& a) { return races(other, a); });
  });
}

}  // namespace

int32_t Queues::submit(Queue& queue, Task task) {
  if (!deferred_) return task.run();
  queue.tasks.push_back(std::move(task));
  return 0;
}

void Queues::record(Queue& queue, const std::shared_ptr<Mark>& mark) {
  mark->queue = &queue;
  const auto set_reached = [mark] {
    mark->reached = true;
    return 0;
  };
  submit(queue, {.run = set_reached});
}

void Queues::drain(Queue& queue) {
  while (!queue.tasks.empty()) run_next(queue);
}

void Queues::reach(const Mark& mark) {
  // Where a device would hang, on a record that never comes or in a cycle, the wait just ends.
  if (mark.queue == nullptr || mark.queue->is_running) return;
  while (!mark.reached) run_next(*mark.queue);
}

void Queues::run_next(Queue& queue) {
  const Task task = std::move(queue.tasks.front());
  queue.tasks.pop_front();
  queue.is_running = true;
  if (task.awaited) reach(*task.awaited);
  queue.is_running = false;
  if (const int32_t status = task.run()) queue.failure = status;
}

bool Queues::races_with_queued_work(const Access& access) const {
  return std::ranges::any_of(queues_, [&](const Queue& queue) { return races(queue, access); });
}

bool Queues::order_matters() const {
  for (size_t i = 0; i < queues_.size(); ++i) {
    if (std::ranges::any_of(queues_[i].tasks, may_be_in_cycle)) return true;
    for (size_t j = 0; j < i; ++j) {
      if (races(queues_[i], queues_[j])) return true;
    }
  }
  return false;
}

}  // namespace fuzz
