// A stream of the runtime, with the memory that its work still needs.
#pragma once

#include <atomic>
#include <mutex>
#include <span>

#include "backend/backend.h"
#include "run/memory.h"

namespace openaclnn::runner {

struct Usage {
  Memory* memory;
  bool writes;
};

// All but synchronize() needs a DeviceScope, which also keeps a forked child from the mutex.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  static Status create(const Session* session, std::shared_ptr<Queue>& queue);

  explicit Queue(const Session* session) : session_(session) {}
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  const Session* session() const { return session_; }

  struct Work {
    std::span<const Usage> usages;
    uint64_t workspace_size;
    bool is_awaited;  // If so, an earlier failure is returned in its place.
    FunctionRef<Status(const Launch&)> launch;
  };
  Status submit(const Work& work);

  // Both wait for the work and return its first failure, but only the second forgets that.
  Status wait();
  Status synchronize();

  // So many bytes are kept only for its work.
  void note_temporary(size_t bytes) { temporary_bytes_ += bytes; }

  // Runs `work` on a queue that no other call is using. On a shared one, a thread could be handed
  // the failure of another.
  static Status with_spare(const Session* session, FunctionRef<Status(Queue&)> work);
  static void release_spares() noexcept;

 private:
  Status hold(const Work& work);
  void drain() noexcept;
  void release_memory() noexcept;
  Status take_failure();

  const Session* session_;
  aclrtStream stream_ = nullptr;
  std::atomic<size_t> temporary_bytes_ = 0;

  std::mutex mutex_;
  size_t launches_ = 0;
  std::vector<std::shared_ptr<Memory>> held_;
  std::shared_ptr<Memory> workspace_;  // Its work runs in order, so one serves all.
  KeptFailure failure_;
};

// What an openaclnnStream is. On an eager back end it has no queue.
struct Stream {
  static constexpr HandleKind kKind = HandleKind::queue;

  Status synchronize() const { return queue ? queue->synchronize() : kOk; }

  std::shared_ptr<Queue> queue;
};

}  // namespace openaclnn::runner
