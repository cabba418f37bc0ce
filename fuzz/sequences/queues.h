// The model of streams: which work has run, and what is still waiting.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "model/tensor.h"

namespace fuzz {

struct Access {
  model::Interval bytes;
  bool writes;

  bool races_with(const Access& other) const {
    return (writes || other.writes) && bytes.meets(other.bytes);
  }
};

struct Queue;

// One record of an event.
struct Mark {
  // Null while it is awaited but not yet recorded.
  Queue* queue = nullptr;
  bool reached = false;
  bool was_awaited_early = false;
};

struct Task {
  // Applies the work to the model's memory, and gives its status.
  std::function<int32_t()> run = [] { return 0; };
  std::vector<Access> accesses = {};
  std::shared_ptr<Mark> awaited = nullptr;
};

struct Queue {
  const void* context;
  std::deque<Task> tasks = {};
  // For the next synchronisation to report.
  int32_t failure = 0;
  bool is_running = false;
};

class Queues {
 public:
  explicit Queues(bool deferred) : deferred_(deferred) {}

  Queue& create(const void* context) { return queues_.emplace_back(Queue{context}); }
  std::deque<Queue>& all() { return queues_; }

  // Gives the status of the call that submits the task.
  int32_t submit(Queue& queue, Task task);
  void record(Queue& queue, const std::shared_ptr<Mark>& mark);

  void drain(Queue& queue);
  void reach(const Mark& mark);

  bool races_with_queued_work(const Access& access) const;
  // Whether the result of a wait for several queues could depend on their order.
  bool order_matters() const;

 private:
  void run_next(Queue& queue);

  bool deferred_;
  std::deque<Queue> queues_;
};

}  // namespace fuzz
