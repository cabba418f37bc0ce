// Memory of the device, and the queues whose work uses it.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "core/handles.h"
#include "core/status.h"

namespace openaclnn::runner {

class Queue;
struct Session;

// A buffer and the queues that use it share it. Outside an eager back end, all of this needs a
// DeviceScope.
class Memory : public std::enable_shared_from_this<Memory> {
 public:
  static Status allocate(const Session* session, uint64_t size, std::shared_ptr<Memory>& memory);

  explicit Memory(const Session* session) : session_(session) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  const Session* session() const { return session_; }
  std::byte* data() const { return static_cast<std::byte*>(data_); }
  size_t size() const { return size_; }

  // Waits for the queues, other than `own`, whose work would race with such an access.
  Status settle(bool writes, const Queue* own = nullptr);

  // Returns whether the queue is a new user.
  bool add_user(const std::shared_ptr<Queue>& queue, bool writes);
  void remove_user(const Queue& queue) noexcept;
  // Tells its users that from now on they alone keep it.
  void abandon() noexcept;
  bool is_abandoned() const { return is_abandoned_; }

 private:
  struct User {
    std::shared_ptr<Queue> queue;
    bool writes;
  };

  const Session* session_;  // nullptr on an eager back end.
  void* data_ = nullptr;
  size_t size_ = 0;
  std::atomic<bool> is_abandoned_ = false;
  std::vector<User> users_;  // Under locks.buffers.
};

// What an openaclnnBuffer is.
struct Buffer {
  static constexpr HandleKind kKind = HandleKind::buffer;

  std::shared_ptr<Memory> memory;
};

}  // namespace openaclnn::runner
