// The simulated device: memory that the host cannot touch, and streams that run only when awaited.
// Callers hold lock().
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

namespace standin {

enum class Memory { pageable, pinned, device };

inline constexpr size_t kCapacity = size_t{1} << 36;

// NULL if there is not that much.
void* allocate(Memory memory, size_t size);
void release(void* block);
bool is_block(Memory memory, const void* address);
Memory memory_at(const void* address);

// Where the bytes at an address are kept, or NULL if they leave their block.
std::byte* backing(const void* address, size_t size);

// Thrown by a task to stop with a fault, which the next wait on its stream reports.
struct Fault {
  int status;
  std::string cause;
};

struct Context;

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  explicit Stream(const Context* context) : context_(context) {}

  const Context* context() const { return context_; }
  bool idle() const { return tasks_.empty(); }
  uint64_t queued() const { return started_ + tasks_.size(); }

  void enqueue(std::function<void()> task) { tasks_.push_back(std::move(task)); }
  void run_until(uint64_t position);
  // Runs everything, and reports the first fault once.
  int synchronize();

 private:
  const Context* context_;
  std::list<std::function<void()>> tasks_;  // Holds no memory when empty.
  uint64_t started_ = 0;
  Fault fault_{};
};

struct Context {
  int32_t device = 0;
  // The first is the default stream.
  std::vector<std::shared_ptr<Stream>> streams;
};

// The calling thread's, which may be NULL or destroyed.
Context*& current_context();
int require_context();

// Resolves a handle, or NULL for the default stream.
int find_stream(void* handle, Stream*& stream);
// The same for queuing work, which another context's stream refuses.
int find_own_stream(void* handle, Stream*& stream);

}  // namespace standin
