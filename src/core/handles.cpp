#include "core/handles.h"

#include <new>

#include "core/thread_number.h"

namespace openaclnn::handle_table {

constinit std::array<std::atomic<Chunk*>, kMaxChunks> chunks{};

namespace {

// Threads take slots from different lists, so that they do not contend. A slot always returns to
// the list that it came from, so the table stays flat when one thread destroys what another makes.
constexpr uint32_t kShards = 32;

// A lock-free stack. The low half of `head` is the top slot's index plus 1; the high half counts
// changes, so that a stale compare-and-swap fails.
struct alignas(64) FreeList {
  std::atomic<uint64_t> head{0};
};

constinit std::array<FreeList, kShards> free_lists{};
constinit std::atomic<uint32_t> chunks_made{0};

Chunk& chunk_of(uint32_t index) {
  return *chunks[index / kSlotsPerChunk].load(std::memory_order_acquire);
}

Slot& slot_at(uint32_t index) { return chunk_of(index).slots[index % kSlotsPerChunk]; }

uint64_t with_top(uint64_t head, uint32_t top) { return ((head >> 32) + 1) << 32 | top; }

// Pushes the chain of slots that runs from `first` to `last`.
void push(FreeList& list, uint32_t first, Slot& last) {
  uint64_t head = list.head.load(std::memory_order_relaxed);
  do {
    last.next_free.store(static_cast<uint32_t>(head), std::memory_order_relaxed);
  } while (!list.head.compare_exchange_weak(head, with_top(head, first + 1),
                                            std::memory_order_release, std::memory_order_relaxed));
}

[[gnu::cold]] void grow(uint32_t shard) {
  auto chunk = std::make_unique<Chunk>();
  const uint32_t number = chunks_made.fetch_add(1, std::memory_order_relaxed);
  if (number >= kMaxChunks) {
    chunks_made.store(kMaxChunks, std::memory_order_relaxed);
    throw std::bad_alloc();
  }
  // Two copies of the library in one process must not accept each other's handles, so
  // generations start from a hash of this copy's address.
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const auto seed =
      static_cast<uint32_t>(reinterpret_cast<uintptr_t>(&chunks) * kGoldenRatio >> 32);
  const uint32_t first = number * kSlotsPerChunk;
  for (uint32_t i = 0; i < kSlotsPerChunk; ++i) {
    chunk->slots[i].generation = seed;
    chunk->slots[i].next_free.store(first + i + 2, std::memory_order_relaxed);
  }
  chunk->shard = shard;
  Slot& last = chunk->slots.back();
  chunks[number].store(chunk.release(), std::memory_order_release);
  push(free_lists[shard], first, last);
}

uint32_t pop(uint32_t shard) {
  FreeList& list = free_lists[shard];
  for (;;) {
    uint64_t head = list.head.load(std::memory_order_acquire);
    const auto top = static_cast<uint32_t>(head);
    if (top == 0) {
      grow(shard);
      continue;
    }
    const uint32_t next = slot_at(top - 1).next_free.load(std::memory_order_relaxed);
    if (list.head.compare_exchange_weak(head, with_top(head, next), std::memory_order_acquire)) {
      return top - 1;
    }
  }
}

}  // namespace

void* insert(void* object, HandleKind kind) {
  const uint32_t index = pop(static_cast<uint32_t>(thread_number() % kShards));
  Slot& slot = slot_at(index);
  const uintptr_t handle = uintptr_t{++slot.generation} << 32 | index << kTagBits | tag(kind);
  slot.inverted_object.store(~reinterpret_cast<uintptr_t>(object), std::memory_order_relaxed);
  slot.handle.store(handle, std::memory_order_release);
  return reinterpret_cast<void*>(handle);
}

void* remove(const void* opaque, HandleKind kind) {
  void* object = find(opaque, kind);
  if (object == nullptr) return nullptr;
  auto handle = reinterpret_cast<uintptr_t>(opaque);
  const uint32_t index = index_of(handle);
  Slot& slot = slot_at(index);
  if (!slot.handle.compare_exchange_strong(handle, 0, std::memory_order_acq_rel)) return nullptr;
  push(free_lists[chunk_of(index).shard], index, slot);
  return object;
}

}  // namespace openaclnn::handle_table
