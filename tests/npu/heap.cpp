#include "heap.h"

#include <atomic>
#include <cstdlib>
#include <new>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define UNDER_ASAN
#endif
#endif

// AddressSanitizer keeps its own operator new, which checks that each delete is of the right form.
#if defined(UNDER_ASAN) || defined(__SANITIZE_ADDRESS__)

extern "C" size_t __sanitizer_get_current_allocated_bytes();  // NOLINT(*-reserved-identifier)

int64_t openaclnn::test::heap_in_use() {
  return static_cast<int64_t>(__sanitizer_get_current_allocated_bytes());
}

#else

static std::atomic<int64_t> live_allocations{0};

int64_t openaclnn::test::heap_in_use() { return live_allocations; }

void* operator new(size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  ++live_allocations;
  return block;
}

void operator delete(void* block) noexcept {
  live_allocations -= block != nullptr ? 1 : 0;
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

#endif
