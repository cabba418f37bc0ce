#include "strict/stream.h"

#include <algorithm>
#include <bit>
#include <map>
#include <thread>
#include <utility>

#include "core/cores.h"
#include "core/lazy.h"
#include "core/locks.h"
#include "core/system_file.h"
#include "core/thread_starter.h"
#include "strict/findings.h"
#include "strict/races.h"

namespace openaclnn::strict {
namespace {

struct Schedule {
  Tick now = 0;
  uint64_t streams_made = 0;
  uint64_t handles_made = 0;
  Lane lanes_made = 0;
  std::vector<Lane> free_lanes;  // Has room for them all.
  std::map<uint64_t, StreamPointer> busy;
  std::list<StreamPointer> unblocked;
};

Schedule& schedule() { return lazy<Schedule>(); }

Lane take_lane() {
  std::vector<Lane>& lanes = schedule().free_lanes;
  if (lanes.empty()) {
    lanes.reserve(std::bit_ceil(size_t{schedule().lanes_made} + 1));
    return schedule().lanes_made++;
  }
  const Lane lane = lanes.back();
  lanes.pop_back();
  return lane;
}

constexpr char kEndless[] = "the wait of {} can never end, since {}";
constexpr char kInCycle[] = "the record of its event is queued behind that very wait";
constexpr char kUnrecorded[] = "nothing has recorded its event since that was made or reset";

// The wait stays queued. If its record never comes, a later synchronisation or the exit finds that.
Status time_out(StreamName stream) {
  const Status status = fail(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
                             "the wait of {} has not ended, since {}", stream, kUnrecorded);
  cause().may_pass = true;
  return status;
}

bool must_block(const Task& task) { return task.awaited && !task.awaited->clock; }

bool program_has_other_threads() {
  int threads = 0;
  for_each_thread([&](int64_t thread) {
    Text path;
    path.format("/proc/self/task/{}/comm", thread);
    for_each_line(path.c_str(), [&](std::string_view name) { threads += name != kWorkerName; });
  });
  return threads > 1;
}

void let_other_threads_run() {
  const NoCancellation uncancelled;
  locks.strict.unlock();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  locks.strict.lock();
}

}  // namespace

void write(Text& text, StreamName name) {
  if (name.handle == nullptr) return text.append("the default stream");
  text.format("stream {} ({})", name.number, name.handle);
}

Stream::Stream(aclrtContext context, aclrtStream handle)
    : context_(context),
      name_{handle, handle != nullptr ? ++schedule().handles_made : 0},
      id_(++schedule().streams_made),
      lane_(take_lane()) {}

Stream::~Stream() { schedule().free_lanes.push_back(lane_); }

Status Stream::enqueue(Task task, int32_t code) {
  std::list<Task> node;
  Task& added = node.emplace_back(std::move(task));
  added.tick = ++schedule().now;
  for (Access& access : added.accesses) {
    access.call = added.call;
    access.stream = this;
    access.lane = lane_;
    access.tick = added.tick;
  }
  const bool was_blocked = is_blocked();
  const bool blocks = was_blocked || must_block(added);
  if (!blocks) TRY(check(added, code));
  schedule().busy.try_emplace(id_, shared_from_this());
  if (!blocks) {
    order(added);
  } else if (!was_blocked) {
    added.awaited->blocked_streams.push_back(shared_from_this());
    first_blocked_ = node.begin();
  } else {
    for (Access& access : added.accesses) remember_blocked(access);
  }
  if (added.recorded) added.recorded->point = {shared_from_this(), added.tick};
  tasks_.splice(tasks_.end(), node);
  return kOk;
}

Status Stream::check(const Task& task, int32_t code) const {
  for (const Access& access : task.accesses) TRY(require_no_race(code, access, clock_));
  if (!task.recorded) return kOk;
  const auto& [other, tick] = task.recorded->reset;
  if (!other || other.get() == this || other->has_run(tick) || tick <= clock_[other->lane_])
    return kOk;
  return fail(code,
              "a race: aclrtResetEvent on {} may wipe out this record on {}, and the next wait "
              "would never end; no event or synchronisation orders the two",
              other->name(), name());
}

// If it throws, it has changed nothing.
void Stream::order(Task& task) {
  if (const Record* awaited = task.awaited.get(); awaited && awaited->clock && !awaited->reached)
    clock_ = clock_.joined(*awaited->clock);
  if (Record* record = task.recorded.get()) {
    record->clock = clock_.with(lane_, task.tick);
    schedule().unblocked.splice(schedule().unblocked.end(), record->blocked_streams);
  }
  for (Access& access : task.accesses) remember(access);
}

void Stream::order_blocked() {
  for (; first_blocked_ != tasks_.end(); ++first_blocked_) {
    Task& task = *first_blocked_;
    if (must_block(task)) return task.awaited->blocked_streams.push_back(shared_from_this());
    for (Access& access : task.accesses) forget(access);
    if (const Status status = check(task, ACL_ERROR_RT_PARAM_INVALID); !status.ok()) {
      keep_failure(status, task.call);
      task.accesses.clear();
      task.work = nullptr;
    }
    order(task);
  }
}

void Stream::order_unblocked() {
  for (auto& streams = schedule().unblocked; !streams.empty(); streams.pop_front())
    streams.front()->order_blocked();
}

// Follows the waits that block this stream, to a record that is missing or into a cycle.
Stream& Stream::find_stuck() {
  Stream* stream = this;
  for (size_t steps = schedule().busy.size(); steps > 0; --steps) {
    Stream* const next = stream->first_blocked_->awaited->point.stream.get();
    if (next == nullptr) break;
    stream = next;
  }
  return *stream;
}

bool Stream::try_finish(Tick goal) {
  if (is_blocked(goal)) return false;
  run_until(goal);
  return true;
}

bool Stream::poll(const char* call, Tick goal) {
  if (try_finish(goal)) return true;
  if (const Stream& stuck = find_stuck(); stuck.first_blocked_->awaited->point.stream) {
    Text text;
    text.format(kEndless, stuck.name(), kInCycle);
    report_finding(call, text.view(), Trace::omitted);  // The loader is not for use under a lock.
  }
  return false;
}

Status Stream::finish(Tick goal, int32_t timeout) {
  int32_t patience = patience_in_milliseconds;
  if (timeout != kNoTimeout) patience = std::min(patience, timeout);
  for (; !try_finish(goal); order_unblocked()) {
    Stream& stuck = find_stuck();
    Task& wait = *stuck.first_blocked_;
    const bool is_cycle = wait.awaited->point.stream != nullptr;
    if (!is_cycle && patience-- > 0 && program_has_other_threads()) {
      let_other_threads_run();
      continue;
    }
    if (timeout != kNoTimeout && !is_cycle) return time_out(stuck.name());
    const Status endless = fail(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, kEndless, stuck.name(),
                                is_cycle ? kInCycle : kUnrecorded);
    if (timeout != kNoTimeout) return endless;
    schedule().unblocked.push_back(stuck.shared_from_this());
    keep_failure(endless, "work");
    wait.awaited->blocked_streams.remove(stuck.shared_from_this());
    wait.awaited.reset();
  }
  return kOk;
}

void Stream::run_until(Tick goal) {
  goal_ = goal;
  runs_for_ = nullptr;
  for (Stream* stream = this; stream != nullptr;) {
    if (stream->has_run(stream->goal_)) {
      // Its caller, or the record that was awaited, keeps it alive.
      std::exchange(stream, stream->runs_for_)->unlist_if_idle();
    } else if (const auto& awaited = stream->tasks_.front().awaited; awaited && !awaited->reached) {
      Stream* const earlier = awaited->point.stream.get();
      earlier->goal_ = awaited->point.tick;
      earlier->runs_for_ = std::exchange(stream, earlier);
    } else {
      stream->run_first();
    }
  }
}

void Stream::run_first() {
  Task& task = tasks_.front();
  if (task.recorded) task.recorded->reached = std::chrono::steady_clock::now();
  if (task.work) {
    if (const Status status = catching(std::cref(task.work)); !status.ok())
      keep_failure(status, task.call);
  }
  for (Access& access : task.accesses) forget(access);
  tasks_.pop_front();
}

void Stream::keep_failure(Status status, const char* call) {
  if (failure_.empty()) {
    failure_ = {status, {}};
    failure_.cause.format("the queued {} failed on {}: {}", call, name(), cause().view());
    failure_.cause.kind = cause().kind;
  }
  cause().clear();
}

Status Stream::take_failure() {
  const Status failure = failure_.take();
  unlist_if_idle();
  return failure;
}

void Stream::unlist_if_idle() {
  if (tasks_.empty() && failure_.empty()) schedule().busy.erase(id_);
}

StreamPointer Stream::next_busy(aclrtContext context, const Stream* after) {
  const auto& busy = schedule().busy;
  for (auto next = busy.upper_bound(after != nullptr ? after->id_ : 0); next != busy.end();
       ++next) {
    if (context == nullptr || next->second->context_ == context) return next->second;
  }
  return nullptr;
}

Status synchronize_all(aclrtContext context) {
  for (auto stream = Stream::next_busy(context); stream;) {
    const bool was_blocked = stream->is_blocked();
    TRY(stream->finish());
    // While it was blocked, other threads may have queued more.
    stream = Stream::next_busy(context, was_blocked ? nullptr : stream.get());
  }
  Status first = kOk;
  Cause causes;
  while (const StreamPointer stream = Stream::next_busy(context)) {
    const Status status = stream->take_failure();
    if (status.ok()) continue;
    causes.format("{}{}", first.ok() ? "" : "; ", cause().view());
    if (!first.ok()) continue;
    first = status;
    causes.kind = cause().kind;
  }
  cause() = causes;
  return first;
}

}  // namespace openaclnn::strict
