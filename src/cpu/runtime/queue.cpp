#include "cpu/runtime/queue.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/lazy.h"
#include "core/locks.h"
#include "core/settings.h"

namespace openaclnn::cpu {
namespace {

// The streams with work or an unreported failure, oldest first.
std::vector<Stream*>& busy_streams() { return lazy<std::vector<Stream*>>(); }

}  // namespace

void Stream::enqueue(Task task) {
  const std::scoped_lock lock(locks.queues);
  std::list<Task> node;
  node.push_back(std::move(task));
  if (!listed_) busy_streams().push_back(this);
  listed_ = true;
  if (Marker* marker = node.front().marks.get()) *marker = {.stream = this, .stream_id = id_};
  tasks_.splice(tasks_.end(), node);
}

void Stream::run(const Task& task) {
  // A device would hang on an event that is never recorded, or in a cycle. Here the wait ends.
  if (const Marker* awaited = task.awaited.get()) {
    if (!awaited->reached && awaited->stream != nullptr && !awaited->stream->running_) {
      awaited->stream->run_until(awaited);
    }
  }
  if (task.marks) task.marks->reached = std::chrono::steady_clock::now();
  if (!task.work) return;

  const Status status = catching(std::cref(task.work));
  if (!status.ok() && failure_.ok()) {
    failure_ = status;
    failure_cause_.clear();
    failure_cause_.format("the queued {} failed: {}", task.name, cause().view());
    failure_cause_.kind = cause().kind;
  }
}

void Stream::run_until(const Marker* goal) {
  running_ = true;
  while (!tasks_.empty() && (goal == nullptr || !goal->reached)) {
    run(tasks_.front());
    tasks_.pop_front();
  }
  running_ = false;
  unlist_if_idle();
}

void Stream::unlist_if_idle() {
  if (!listed_ || !tasks_.empty() || !failure_.ok()) return;
  std::erase(busy_streams(), this);
  listed_ = false;
}

Status Stream::take_failure() {
  const Status failure = std::exchange(failure_, kOk);
  unlist_if_idle();
  if (!failure.ok()) cause() = failure_cause_;
  return failure;
}

void Stream::drain() {
  if (!settings().strict) return;
  const std::scoped_lock lock(locks.queues);
  run_until(nullptr);
}

Status Stream::synchronize() {
  if (!settings().strict) return kOk;
  const std::scoped_lock lock(locks.queues);
  run_until(nullptr);
  return take_failure();
}

Status Stream::synchronize_all(ContextId context) {
  if (!settings().strict) return kOk;
  const std::scoped_lock lock(locks.queues);
  const auto belongs = [&](Stream* stream) {
    return context == kEveryContext || stream->context_ == context;
  };
  const auto& busy = busy_streams();
  Status first = kOk;
  Cause causes;
  for (auto next = busy.end(); (next = std::ranges::find_if(busy, belongs)) != busy.end();) {
    Stream& stream = **next;
    stream.run_until(nullptr);
    const Status status = stream.take_failure();
    if (status.ok()) continue;
    causes.format("{}{}", first.ok() ? "" : "; ", cause().view());
    if (!first.ok()) continue;
    first = status;
    causes.kind = cause().kind;
  }
  cause() = causes;
  return first;
}

Status Stream::reach(const Marker& marker, bool report) {
  const std::scoped_lock lock(locks.queues);
  if (!marker.reached && marker.stream != nullptr) marker.stream->run_until(&marker);
  // Once the marker is reached its stream may be gone, but not while it is listed.
  const auto& busy = busy_streams();
  const auto listed = std::ranges::find(busy, marker.stream_id, &Stream::id_);
  return report && listed != busy.end() ? (*listed)->take_failure() : kOk;
}

std::optional<Marker::Time> Stream::time_of(const Marker& marker) {
  const std::scoped_lock lock(locks.queues);
  return marker.reached;
}

Status Stream::require_no_race(const char* name, Access access) {
  if (!settings().strict) return kOk;
  const std::scoped_lock lock(locks.queues);
  for (const Stream* stream : busy_streams()) {
    for (const Task& task : stream->tasks_) {
      for (const Access& queued : task.accesses) {
        if (!queued.bytes.meets(access.bytes) || !(queued.writes || access.writes)) continue;
        return fail(
            ACL_ERROR_RT_PARAM_INVALID,
            "{} overlaps memory that a queued {} has yet to {}; synchronise its stream first", name,
            task.name, queued.writes ? "write" : "read");
      }
    }
  }
  return kOk;
}

}  // namespace openaclnn::cpu
