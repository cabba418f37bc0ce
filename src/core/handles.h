// Handles that can be checked without following them.
//
// A handle is a number: a slot's index, the slot's generation and the object's kind. It is alive
// while the slot holds that very number, so a destroyed, foreign or mistyped handle is always
// noticed. Its lowest bit is set, which tells it from the vendor's pointers. No lock is taken.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

namespace openaclnn {

enum class HandleKind : uint8_t { tensor, list, executor, stream, event, context };

namespace handle_table {

static_assert(sizeof(void*) == 8, "a handle needs 64 bits");

// From the top: 32 bits of generation, 28 of index, 3 of kind, and a 1.
inline constexpr int kTagBits = 4;
inline constexpr uint32_t kSlotsPerChunk = 2048;
inline constexpr uint32_t kMaxChunks = (uint32_t{1} << (32 - kTagBits)) / kSlotsPerChunk;

struct Slot {
  std::atomic<uintptr_t> handle;  // 0 while free.
  // Inverted, or LeakSanitizer would take a leaked object for a reachable one.
  std::atomic<uintptr_t> inverted_object;
  std::atomic<uint32_t> next_free;
  uint32_t generation;
};

struct Chunk {
  std::array<Slot, kSlotsPerChunk> slots;
  uint32_t shard;
};

extern constinit std::array<std::atomic<Chunk*>, kMaxChunks> chunks;

constexpr uintptr_t tag(HandleKind kind) { return static_cast<uintptr_t>(kind) << 1 | 1; }
constexpr uint32_t index_of(uintptr_t handle) { return static_cast<uint32_t>(handle) >> kTagBits; }

inline void* find(const void* opaque, HandleKind kind) {
  const auto handle = reinterpret_cast<uintptr_t>(opaque);
  if (handle % (1U << kTagBits) != tag(kind)) return nullptr;
  const uint32_t index = index_of(handle);
  const Chunk* chunk = chunks[index / kSlotsPerChunk].load(std::memory_order_acquire);
  if (chunk == nullptr) return nullptr;
  const Slot& slot = chunk->slots[index % kSlotsPerChunk];
  if (slot.handle.load(std::memory_order_acquire) != handle) return nullptr;
  return reinterpret_cast<void*>(~slot.inverted_object.load(std::memory_order_relaxed));
}

void* insert(void* object, HandleKind kind);
void* remove(const void* opaque, HandleKind kind);

}  // namespace handle_table

// Whether this has the form of a handle of ours, alive or not.
inline bool is_tagged(const void* handle) { return (reinterpret_cast<uintptr_t>(handle) & 1) != 0; }

// Hands an object over to a new handle. Its type names its kind as `kKind`.
template <class T>
void* make_handle(std::unique_ptr<T> object) {
  void* handle = handle_table::insert(object.get(), T::kKind);
  static_cast<void>(object.release());
  return handle;
}

// The object behind a live handle, or nullptr.
template <class T>
T* find_handle(const void* handle) {
  return static_cast<T*>(handle_table::find(handle, T::kKind));
}

// Ends a handle and takes its object back. Of threads that race to do so, all but one get nullptr.
template <class T>
std::unique_ptr<T> take_handle(const void* handle) {
  return std::unique_ptr<T>(static_cast<T*>(handle_table::remove(handle, T::kKind)));
}

// The end of the message for a handle that is not alive.
inline constexpr const char* kDeadHandle = "it was destroyed, is of another kind, or is not ours";

}  // namespace openaclnn
