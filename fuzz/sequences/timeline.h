// The model of streams: a graph of what happens before what.
//
// A task comes after the one before it on its stream, after the record that it waits for, and after
// all that the host had waited for when it was queued. Every question is answered by a search of
// that graph, from which nothing is ever dropped.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/tensor.h"
#include "sequences/tally.h"
#include "sequences/verdict.h"

namespace fuzz {

// A set of bytes. A view has an interval for each of its elements.
using Bytes = std::vector<model::Interval>;

struct Access {
  Bytes bytes;
  bool writes;
};
using Accesses = std::vector<Access>;

// A position in the graph. 0 is the start of the program.
using TaskId = size_t;

struct Queue {
  const void* context;
  std::string name;  // Or the part of it that a message must have.
  TaskId last = 0;
  Verdict failure = {};  // The first, for the next synchronisation to report.
  uintptr_t workspace = 0;
};

// One record of an event. Waits may refer to it before it is made.
struct Mark {
  std::optional<TaskId> record = {};
  TaskId reset = 0;  // Which would wipe the record out unless it came first.
};

struct Task {
  std::string call = {};
  Accesses accesses = {};
  // Applies the work to the model's memory, and gives its status.
  std::function<int32_t()> run = {};
  std::shared_ptr<Mark> awaited = {};
  std::shared_ptr<Mark> recorded = {};

  // The timeline sets these.
  Queue* queue = nullptr;  // None for a wait of the host.
  std::vector<TaskId> after = {};
  bool is_blocked = false;  // It comes after a wait that cannot end as things are.
  bool has_run = false;
};

class Timeline {
 public:
  Timeline(bool deferred, Tally& tally) : deferred_(deferred), tally_(tally) {}

  Queue& create(const void* context, const void* stream);
  std::deque<Queue>& queues() { return queues_; }
  const Task& operator[](TaskId id) const { return tasks_[id]; }

  // The verdict is that of the call that queues the task. A race refuses it with `code`.
  Verdict submit(Queue& queue, Task task, int32_t code = ACL_ERROR_RT_PARAM_INVALID);

  // The host waits for a task. Unless the verdict is that it never could, the task has then run.
  Verdict wait_for(TaskId id);

  // For what the host does at once, and for memory that it gives up.
  Verdict check_host(const Accesses& accesses);
  Verdict check_release(const model::Interval& range);

  // What work that may be running has yet to write.
  Bytes unsettled() const;

  // Set when the library has a choice: which of two tasks to refuse that one record has freed, or
  // which wait to give up. The model then only asks for one of these reports, if there are any.
  std::optional<Verdict> open_outcome;
  // The library has run everything.
  void start_afresh();

 private:
  std::vector<TaskId> predecessors(TaskId id) const;
  // Which tasks there is a path from.
  std::vector<char> past(TaskId id) const;
  std::vector<TaskId> endless_waits(TaskId id) const;

  Verdict races_of(TaskId id, int32_t code) const;
  void count_near_misses(TaskId id);
  void check_freed_tasks();
  Verdict conflicts(const Accesses& accesses, bool with_blocked);
  void run(TaskId id);

  bool deferred_;
  Tally& tally_;
  std::deque<Queue> queues_;
  std::deque<Task> tasks_ = {{.has_run = true}};
  TaskId host_ = 0;  // Its latest wait.
};

bool meet(const Bytes& one, const Bytes& other);

}  // namespace fuzz
