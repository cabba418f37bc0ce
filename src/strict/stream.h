// Deferred work. It runs on the thread that waits for it, under locks.strict like all else here.
//
// A task is first ordered: it gets its place among the other streams' tasks, and is checked for
// races. That happens as it is queued, unless it is blocked: behind a wait for a record that has
// not been made, or is itself blocked.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "core/status.h"
#include "cpu/runtime/events.h"
#include "strict/access_index.h"

namespace openaclnn::strict {

using StreamPointer = std::shared_ptr<Stream>;

// How long a wait for an event gives other threads to record it. Only tests change it.
inline constinit int32_t patience_in_milliseconds = 10'000;

// A task that may have run by now.
struct Point {
  StreamPointer stream;
  Tick tick = 0;
};

// One record of an event.
struct Record {
  Point point;  // Has no stream until the record is made.
  Point reset;  // What the record must come after, or be wiped out.
  std::optional<Clock> clock;  // Once it is ordered.
  std::optional<cpu::Time> reached;
  std::list<StreamPointer> blocked_streams;
};

struct Task {
  const char* call;
  std::vector<Access> accesses = {};
  std::function<Status()> work = {};
  std::shared_ptr<Record> awaited = {};
  std::shared_ptr<Record> recorded = {};
  Tick tick = 0;
};

// Writes as "stream 2 (0x21)", where 2 counts the streams that the program has made.
struct StreamName {
  aclrtStream handle;
  uint64_t number;
};
void write(Text& text, StreamName name);

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  static constexpr Tick kAll = UINT64_MAX;
  static constexpr int32_t kNoTimeout = -1;

  // The default stream of a context has no handle.
  Stream(aclrtContext context, aclrtStream handle);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  aclrtContext context() const { return context_; }
  StreamName name() const { return name_; }
  bool is_blocked(Tick goal = kAll) const {
    return first_blocked_ != tasks_.end() && first_blocked_->tick <= goal;
  }
  Point last() { return {shared_from_this(), tasks_.back().tick}; }

  // Refuses a race with `code`.
  Status enqueue(Task task, int32_t code = ACL_ERROR_RT_PARAM_INVALID);

  // Runs the tasks up to `goal`, and what they wait for; or nothing, if one of them is blocked.
  bool try_finish(Tick goal = kAll);
  // The same for a query, which has no status for a cycle of waits. So that is a finding.
  bool poll(const char* call, Tick goal = kAll);
  // The same, but it gives up a wait that can never end. That and other failures stay for
  // take_failure(): only a timeout is returned. It may release the lock meanwhile.
  Status finish(Tick goal = kAll, int32_t timeout = kNoTimeout);
  // Returns the first failure once.
  Status take_failure();

  // The oldest stream with work or a failure that is younger than `after`, of a context or any.
  static StreamPointer next_busy(aclrtContext context, const Stream* after = nullptr);
  // Orders what the latest records have freed. Every call of the runtime starts with this.
  static void order_unblocked();

 private:
  bool has_run(Tick tick) const { return tasks_.empty() || tasks_.front().tick > tick; }

  Status check(const Task& task, int32_t code) const;
  void order(Task& task);
  void order_blocked();
  Stream& find_stuck();
  void run_until(Tick goal);
  void run_first();
  void keep_failure(Status status, const char* call);
  void unlist_if_idle();

  aclrtContext context_;
  StreamName name_;
  uint64_t id_;
  Lane lane_;
  Clock clock_;  // What comes before the next task to be ordered.
  std::list<Task> tasks_;
  std::list<Task>::iterator first_blocked_ = tasks_.end();
  KeptFailure failure_;

  // The stack of run_until, which a chain of any length cannot overflow.
  Stream* runs_for_ = nullptr;
  Tick goal_ = 0;
};

// For the streams of a context, or with nullptr for all. Every failure is cleared and named in the
// cause, and the first is returned.
Status synchronize_all(aclrtContext context);

}  // namespace openaclnn::strict
