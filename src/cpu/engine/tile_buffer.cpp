#include "cpu/engine/tile_buffer.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <new>

// With AddressSanitizer, the bytes outside live buffers are out of bounds.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

namespace openaclnn::cpu {
namespace {

// A key, unlike a thread_local object, reports lack of memory instead of aborting, and still works
// in the destructors of other keys.
constexpr pthread_key_t kNoKey = ~pthread_key_t{0};
constinit std::atomic<pthread_key_t> memory_key{kNoKey};

// Takes no lock, which fork() could leave held.
bool make_key() {
  pthread_key_t current = memory_key.load();
  if (current != kNoKey) return true;
  pthread_key_t made = kNoKey;
  // The destructor is the C library's, because our own code may be unloaded before a thread ends.
  if (pthread_key_create(&made, std::free) != 0) return false;
  if (!memory_key.compare_exchange_strong(current, made)) pthread_key_delete(made);
  return true;
}

TileMemory* own_memory() {
  const pthread_key_t key = memory_key.load(std::memory_order_acquire);
  return key != kNoKey ? static_cast<TileMemory*>(pthread_getspecific(key)) : nullptr;
}

[[gnu::cold, gnu::noinline]] void allocate_memory() {
  void* const block = std::aligned_alloc(alignof(TileMemory), sizeof(TileMemory));
  if (block != nullptr && (new (block) TileMemory)->attach()) return;
  std::free(block);
  throw std::bad_alloc();
}

}  // namespace

void TileMemory::reserve() {
  if (own_memory() == nullptr) allocate_memory();
}

TileMemory::TileMemory() { ASAN_POISON_MEMORY_REGION(bytes_, kBytes); }

TileMemory::~TileMemory() {
  if (own_memory() == this) pthread_setspecific(memory_key, nullptr);
  ASAN_UNPOISON_MEMORY_REGION(bytes_, kBytes);
}

bool TileMemory::attach() { return make_key() && pthread_setspecific(memory_key, this) == 0; }

TileBuffer::TileBuffer(int64_t bytes)
    : memory_(*own_memory()), data_(memory_.bytes_ + memory_.used_) {
  // The spare line keeps buffers of a round size from competing for the same sets of the cache.
  memory_.used_ += (bytes + 2 * kCacheLine - 1) & -kCacheLine;
  // Only a mistake in the library gets here: no size of a buffer grows with the operands.
  if (memory_.used_ > TileMemory::kBytes) __builtin_trap();
  ASAN_UNPOISON_MEMORY_REGION(data_, static_cast<size_t>(bytes));
}

TileBuffer::~TileBuffer() {
  const int64_t start = data_ - memory_.bytes_;
  ASAN_POISON_MEMORY_REGION(data_, static_cast<size_t>(memory_.used_ - start));
  memory_.used_ = start;
}

}  // namespace openaclnn::cpu
