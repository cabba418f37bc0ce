#include "faults/heap.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace openaclnn::test::heap {
namespace {

std::atomic<int64_t> live;
std::atomic<int64_t> blocks;
std::atomic<int64_t> peak;
std::atomic<int64_t> successes_left = INT64_MAX;
std::atomic<bool> persistent;

int64_t size_of(void* block) { return static_cast<int64_t>(malloc_usable_size(block)); }

void* try_allocate(size_t size, std::align_val_t alignment = {}) {
  const int64_t left = successes_left--;
  if (left == 0 || (left < 0 && persistent)) return nullptr;
  void* block = nullptr;
  if (posix_memalign(&block, std::max(static_cast<size_t>(alignment), alignof(std::max_align_t)),
                     size) != 0)
    return nullptr;
  ++blocks;
  const int64_t now = live += size_of(block);
  for (int64_t seen = peak; seen < now && !peak.compare_exchange_weak(seen, now);) {
  }
  return block;
}

void* allocate(size_t size, std::align_val_t alignment = {}) {
  void* const block = try_allocate(size, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void release(void* block) {
  if (block == nullptr) return;
  --blocks;
  live -= size_of(block);
  std::free(block);
}

}  // namespace

int64_t live_bytes() { return live; }

int64_t live_blocks() { return blocks; }

int64_t take_peak_bytes() { return peak.exchange(live); }

void start_failing(int64_t successes, bool persist) {
  persistent = persist;
  successes_left = successes;
}

int64_t stop_failing() { return successes_left.exchange(INT64_MAX); }

}  // namespace openaclnn::test::heap

// Every form is replaced, because those of a sanitizer do not defer to the plain ones.
using openaclnn::test::heap::allocate;
using openaclnn::test::heap::release;
using openaclnn::test::heap::try_allocate;
using Align = std::align_val_t;
using NoThrow = const std::nothrow_t&;

void* operator new(size_t size) { return allocate(size); }
void* operator new[](size_t size) { return allocate(size); }
void* operator new(size_t size, Align to) { return allocate(size, to); }
void* operator new[](size_t size, Align to) { return allocate(size, to); }
void* operator new(size_t size, NoThrow) noexcept { return try_allocate(size); }
void* operator new[](size_t size, NoThrow) noexcept { return try_allocate(size); }
void* operator new(size_t size, Align to, NoThrow) noexcept { return try_allocate(size, to); }
void* operator new[](size_t size, Align to, NoThrow) noexcept { return try_allocate(size, to); }
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, size_t) noexcept { release(block); }
void operator delete[](void* block, size_t) noexcept { release(block); }
void operator delete(void* block, Align) noexcept { release(block); }
void operator delete[](void* block, Align) noexcept { release(block); }
void operator delete(void* block, size_t, Align) noexcept { release(block); }
void operator delete[](void* block, size_t, Align) noexcept { release(block); }
void operator delete(void* block, NoThrow) noexcept { release(block); }
void operator delete[](void* block, NoThrow) noexcept { release(block); }
void operator delete(void* block, Align, NoThrow) noexcept { release(block); }
void operator delete[](void* block, Align, NoThrow) noexcept { release(block); }
