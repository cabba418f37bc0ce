#include "sequences/timeline.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace fuzz {
namespace {

bool conflict(const Accesses& one, const Accesses& other) {
  for (const Access& a : one) {
    for (const Access& b : other) {
      if ((a.writes || b.writes) && meet(a.bytes, b.bytes)) return true;
    }
  }
  return false;
}

Accesses with_gaps_filled(Accesses accesses) {
  for (Access& access : accesses) {
    access.bytes = {{std::ranges::min(access.bytes, {}, &model::Interval::begin).begin,
                     std::ranges::max(access.bytes, {}, &model::Interval::end).end}};
  }
  return accesses;
}

void keep_first(Queue& queue, Verdict failure) {
  if (queue.failure.empty()) queue.failure = std::move(failure);
}

Verdict run_work(const Task& task) {
  const int32_t status = task.run ? task.run() : 0;
  return status == 0 ? Verdict{} : Verdict{{status, {task.call}}};
}

}  // namespace

bool meet(const Bytes& one, const Bytes& other) {
  for (const model::Interval& a : one) {
    for (const model::Interval& b : other) {
      if (a.meets(b)) return true;
    }
  }
  return false;
}

Queue& Timeline::create(const void* context, const void* stream) {
  std::ostringstream handle;
  handle << '(' << stream << ')';
  return queues_.emplace_back(
      Queue{context, stream == nullptr ? "the default stream" : handle.str()});
}

std::vector<TaskId> Timeline::predecessors(TaskId id) const {
  const Task& task = tasks_[id];
  std::vector<TaskId> result = task.after;
  if (task.awaited) result.push_back(task.awaited->record.value_or(0));
  return result;
}

std::vector<char> Timeline::past(TaskId id) const {
  std::vector<char> seen(tasks_.size());
  for (std::vector<TaskId> open = predecessors(id); !open.empty();) {
    const TaskId next = open.back();
    open.pop_back();
    if (std::exchange(seen[next], 1) != 0) continue;
    for (const TaskId earlier : predecessors(next)) open.push_back(earlier);
  }
  return seen;
}

// Those up to a task that have no record, or come after themselves.
std::vector<TaskId> Timeline::endless_waits(TaskId id) const {
  const std::vector<char> before = past(id);
  std::vector<TaskId> waits;
  for (TaskId wait = 0; wait < tasks_.size(); ++wait) {
    const Task& task = tasks_[wait];
    if (!task.awaited || task.has_run || (wait != id && before[wait] == 0)) continue;
    if (!task.awaited->record || past(wait)[wait] != 0) waits.push_back(wait);
  }
  return waits;
}

Verdict Timeline::races_of(TaskId id, int32_t code) const {
  const Task& task = tasks_[id];
  const std::vector<char> before = past(id);
  Verdict verdict;
  for (TaskId other = 0; other < tasks_.size(); ++other) {
    const Task& rival = tasks_[other];
    if (other == id || before[other] != 0) continue;
    if (task.recorded && task.recorded->reset == other) {
      verdict.push_back({code, {task.call, rival.call, rival.queue->name, task.queue->name}});
    }
    if (!rival.is_blocked && conflict(task.accesses, rival.accesses) && past(other)[id] == 0) {
      verdict.push_back({code, {task.call, task.queue->name, rival.call, rival.queue->name}});
    }
  }
  return verdict;
}

// The task has no race.
void Timeline::count_near_misses(TaskId id) {
  const Task& task = tasks_[id];
  const std::vector<char> before = past(id);
  const Accesses spans = with_gaps_filled(task.accesses);
  bool is_ordered = false;
  bool is_apart = false;
  for (TaskId other = 0; other < tasks_.size(); ++other) {
    const Task& rival = tasks_[other];
    if (rival.has_run || rival.is_blocked || rival.queue == task.queue) continue;
    if (before[other] != 0) {
      is_ordered |= conflict(task.accesses, rival.accesses);
    } else {
      is_apart |= conflict(spans, with_gaps_filled(rival.accesses));
    }
  }
  tally_.ordered_by_events += is_ordered ? 1 : 0;
  tally_.apart_by_strides += is_apart ? 1 : 0;
}

Verdict Timeline::submit(Queue& queue, Task task, int32_t code) {
  const TaskId id = tasks_.size();
  Task& added = tasks_.emplace_back(std::move(task));
  added.queue = &queue;
  added.after = {queue.last, host_};
  added.is_blocked = deferred_ && !endless_waits(id).empty();
  if (deferred_ && !added.is_blocked) {
    if (Verdict races = races_of(id, code); !races.empty()) {
      ++(added.recorded ? tally_.races_with_resets : tally_.races);
      tasks_.pop_back();
      return races;
    }
    count_near_misses(id);
  }
  queue.last = id;
  if (added.recorded) {
    added.recorded->record = id;
    check_freed_tasks();
  }
  added.has_run = !deferred_;
  return deferred_ ? Verdict{} : run_work(added);
}

// Their calls have returned, so their races are left for a synchronisation, and their work undone.
void Timeline::check_freed_tasks() {
  std::vector<TaskId> freed;
  std::vector<TaskId> refused;
  for (TaskId id = 0; id < tasks_.size(); ++id) {
    if (!tasks_[id].is_blocked || !endless_waits(id).empty()) continue;
    freed.push_back(id);
    if (!races_of(id, ACL_ERROR_RT_PARAM_INVALID).empty()) refused.push_back(id);
  }
  for (const TaskId id : freed) tasks_[id].is_blocked = false;
  for (const TaskId id : refused) {
    keep_first(*tasks_[id].queue, races_of(id, ACL_ERROR_RT_PARAM_INVALID));
    ++(tasks_[id].recorded ? tally_.races_with_resets : tally_.races_behind_early_waits);
  }
  for (const TaskId id : refused) {
    tasks_[id].accesses.clear();
    tasks_[id].run = nullptr;
  }

  // A record that has freed these comes before them all, but they may race with each other.
  Verdict among_freed;
  bool may_be_hidden = false;
  for (const TaskId id : freed) {
    if (tasks_[id].accesses.empty()) continue;
    const Verdict races = races_of(id, ACL_ERROR_RT_PARAM_INVALID);
    add(among_freed, races);
    may_be_hidden |= !races.empty() && !tasks_[id].queue->failure.empty();
  }
  if (among_freed.empty()) return;
  ++tally_.races_behind_early_waits;
  open_outcome = may_be_hidden || !refused.empty() ? Verdict{} : among_freed;
}

Verdict Timeline::wait_for(TaskId id) {
  Verdict verdict;
  bool has_cycle = false;
  for (const TaskId wait : endless_waits(id)) {
    const bool has_record = tasks_[wait].awaited->record.has_value();
    has_cycle |= has_record;
    verdict.push_back({ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
                       {tasks_[wait].queue->name,
                        has_record ? "behind that very wait" : "nothing has recorded"}});
  }
  if (!verdict.empty()) {
    ++(has_cycle ? tally_.waits_in_cycles : tally_.waits_without_records);
  } else if (!tasks_[id].has_run) {
    tasks_.push_back({.after = {id, host_}});
    run(host_ = tasks_.size() - 1);
  }
  return verdict;
}

// With no race among the tasks, every order that the graph allows gives the same values.
void Timeline::run(TaskId id) {
  Task& task = tasks_[id];
  if (std::exchange(task.has_run, true)) return;
  for (const TaskId earlier : predecessors(id)) run(earlier);
  if (task.queue != nullptr) keep_first(*task.queue, run_work(task));
}

Verdict Timeline::conflicts(const Accesses& accesses, bool with_blocked) {
  Verdict verdict;
  for (const Task& task : tasks_) {
    if (!task.has_run && (with_blocked || !task.is_blocked) && conflict(accesses, task.accesses)) {
      verdict.push_back({ACL_ERROR_RT_PARAM_INVALID, {task.call, task.queue->name}});
    }
  }
  tally_.races_with_the_host += verdict.empty() ? 0 : 1;
  return verdict;
}

// Blocked work comes after a record that the host has yet to make, and so after what it does now.
Verdict Timeline::check_host(const Accesses& accesses) { return conflicts(accesses, false); }

Verdict Timeline::check_release(const model::Interval& range) {
  return conflicts({{{range}, true}}, true);
}

Bytes Timeline::unsettled() const {
  Bytes bytes;
  for (const Task& task : tasks_) {
    if (task.has_run || task.is_blocked) continue;
    for (const Access& access : task.accesses) {
      if (access.writes) bytes.insert(bytes.end(), access.bytes.begin(), access.bytes.end());
    }
  }
  return bytes;
}

void Timeline::start_afresh() {
  Task all_waits = {.has_run = true};
  for (Queue& queue : queues_) {
    all_waits.after.push_back(queue.last);
    queue.failure.clear();
  }
  for (Task& task : tasks_) {
    task.awaited = nullptr;
    task.is_blocked = false;
    task.has_run = true;
  }
  host_ = tasks_.size();
  tasks_.push_back(std::move(all_waits));
  open_outcome.reset();
}

}  // namespace fuzz
