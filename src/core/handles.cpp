#include "core/handles.h"

#include <new>
#include <thread>

namespace openaclnn {
namespace handle_table {

constinit std::array<std::atomic<Slot*>, kMaxChunks> chunks{};

constinit std::array<FreeList, kFreeLists> free_lists{};

void FreeList::wait_for_lock() {
  while (locked.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
}

void grow(FreeList& list) {
  constinit static std::atomic<uint64_t> chunks_made{0};
  auto chunk = std::make_unique<Slot[]>(kSlotsPerChunk);
  const uint64_t number = chunks_made++;
  if (number >= kMaxChunks) throw std::bad_alloc();
  // Two copies of the library in one process must not accept each other's handles, so
  // generations start from a hash of this copy's address.
  const uintptr_t generation =
      reinterpret_cast<uintptr_t>(&chunks) * kGoldenRatio & -kNextGeneration;
  for (uint32_t i = kSlotsPerChunk; i-- > 0;) {
    chunk[i].last_handle = generation | (number * kSlotsPerChunk + i) << kTagBits;
    chunk[i].home = &list;
    list.push(chunk[i]);
  }
  chunks[number].store(chunk.release(), std::memory_order_release);
}

}  // namespace handle_table

void for_each_handle(HandleKind kind, FunctionRef<void(const void*)> visit) {
  using namespace handle_table;
  for (const std::atomic<Slot*>& entry : chunks) {
    const Slot* const chunk = entry.load(std::memory_order_acquire);
    for (uint32_t i = 0; chunk != nullptr && i < kSlotsPerChunk; ++i) {
      const auto* handle = reinterpret_cast<const void*>(chunk[i].handle.load());
      if (find(handle, kind) != nullptr) visit(handle);
    }
  }
}

}  // namespace openaclnn
