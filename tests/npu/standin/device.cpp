#include "device.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include "ledger.h"

namespace standin {
namespace {

// Fresh memory holds junk, as far as that is cheap.
constexpr size_t kJunkBytes = size_t{1} << 20;

struct Block {
  Memory memory;
  size_t size;
  std::byte* bytes;
};

using Blocks = std::map<uintptr_t, Block>;

Blocks& blocks() {
  static auto* const instance = new Blocks;
  return *instance;
}

const Blocks::value_type* block_around(const void* address) {
  const auto number = reinterpret_cast<uintptr_t>(address);
  auto found = blocks().upper_bound(number);
  if (found == blocks().begin()) return nullptr;
  --found;
  return number - found->first < found->second.size ? &*found : nullptr;
}

}  // namespace

void* allocate(Memory memory, size_t size) {
  void* bytes = nullptr;
  if (size > kCapacity || posix_memalign(&bytes, 64, size) != 0) return nullptr;
  std::memset(bytes, 0xA5, std::min(size, kJunkBytes));
  void* address = bytes;
  if (memory == Memory::device) {
    address = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (address == MAP_FAILED) crash("out of address space");
  }
  blocks()[reinterpret_cast<uintptr_t>(address)] = {memory, size, static_cast<std::byte*>(bytes)};
  remember(Kind::block, address);
  return address;
}

void release(void* block) {
  forget(Kind::block, block);
  const Block released = blocks().extract(reinterpret_cast<uintptr_t>(block)).mapped();
  if (released.memory == Memory::device) munmap(block, released.size);
  std::free(released.bytes);
}

bool is_block(Memory memory, const void* address) {
  return is_live(Kind::block, address) && memory_at(address) == memory;
}

Memory memory_at(const void* address) {
  const auto* found = block_around(address);
  return found != nullptr ? found->second.memory : Memory::pageable;
}

std::byte* backing(const void* address, size_t size) {
  const auto* found = block_around(address);
  if (found == nullptr) return static_cast<std::byte*>(const_cast<void*>(address));
  const size_t offset = reinterpret_cast<uintptr_t>(address) - found->first;
  return size <= found->second.size - offset ? found->second.bytes + offset : nullptr;
}

void Stream::run_until(uint64_t position) {
  while (started_ < position) {
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    ++started_;
    try {
      task();
    } catch (const Fault& fault) {
      if (fault_.status == 0) fault_ = fault;
    }
  }
}

int Stream::synchronize() {
  count(&Activity::waits);
  run_until(queued());
  const Fault fault = std::exchange(fault_, {});
  return fault.status == 0 ? 0 : refuse(fault.status, "the device faulted: " + fault.cause);
}

Context*& current_context() {
  thread_local Context* context = nullptr;
  return context;
}

int require_context() {
  if (is_live(Kind::context, current_context())) return 0;
  return refuse(ACL_ERROR_RT_CONTEXT_NULL, "the thread has no context");
}

int find_stream(void* handle, Stream*& stream) {
  STANDIN_TRY(require_context());
  if (handle != nullptr && !is_live(Kind::stream, handle)) {
    return refuse(ACL_ERROR_RT_INVALID_HANDLE, "not a stream");
  }
  stream = handle != nullptr ? static_cast<Stream*>(handle) : current_context()->streams[0].get();
  return 0;
}

int find_own_stream(void* handle, Stream*& stream) {
  STANDIN_TRY(find_stream(handle, stream));
  if (stream->context() == current_context()) return 0;
  return refuse(ACL_ERROR_RT_STREAM_CONTEXT, "the stream is another context's");
}

void queue_fault(aclrtStream stream, int status) {
  const auto held = lock();
  Stream* found = nullptr;
  if (find_stream(stream, found) != 0) crash("queue_fault needs a stream");
  found->enqueue([status] { throw Fault{status, "on demand"}; });
}

}  // namespace standin
