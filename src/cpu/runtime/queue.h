// Deferred work. Only strict mode queues any: elsewhere every stream is always empty.
//
// One lock covers all streams, and work runs under it, on the thread that waits.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "core/handles.h"
#include "core/status.h"
#include "core/view.h"

namespace openaclnn::cpu {

class Stream;

// Never reused, since a stream can outlive its context.
using ContextId = uint64_t;
inline constexpr ContextId kEveryContext = 0;

// One record of an event.
struct Marker {
  using Time = std::chrono::steady_clock::time_point;

  Stream* stream = nullptr;  // Where it was recorded. That stream lives until it is reached.
  uint64_t stream_id = 0;
  std::optional<Time> reached = {};
};

struct Access {
  ByteRange bytes;
  bool writes;
};

struct Task {
  const char* name;  // Of the call that queued it.
  std::vector<Access> accesses = {};
  std::function<Status()> work = {};
  std::shared_ptr<Marker> awaited = {};
  std::shared_ptr<Marker> marks = {};
};

class Stream {
 public:
  static constexpr HandleKind kKind = HandleKind::stream;

  explicit Stream(ContextId context) : context_(context) {}

  void enqueue(Task task);

  // Runs the queued work. A failure stays for synchronize().
  void drain();
  // Runs the queued work, and returns a failure once.
  Status synchronize();

  // The same for all streams of a context. All failures are
  // cleared and named in the cause, and the first is returned.
  static Status synchronize_all(ContextId context);

  // Runs what must happen before `marker`. With `report`, returns a failure of its stream once.
  static Status reach(const Marker& marker, bool report);
  static std::optional<Marker::Time> time_of(const Marker& marker);

  // Refuses an access by the host that overlaps queued work, unless both only read.
  static Status require_no_race(const char* name, Access access);

 private:
  void run_until(const Marker* goal);
  void run(const Task& task);
  Status take_failure();
  void unlist_if_idle();

  inline static std::atomic<uint64_t> made_{0};

  const uint64_t id_ = ++made_;
  ContextId context_;
  std::list<Task> tasks_;
  bool running_ = false;
  bool listed_ = false;
  Status failure_ = kOk;
  Cause failure_cause_;
};

}  // namespace openaclnn::cpu
