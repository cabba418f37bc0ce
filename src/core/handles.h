// Handles that can be checked without following them.
//
// A handle is a number: a slot's index, the slot's generation and the object's kind. It is alive
// while the slot holds that very number, so a destroyed, foreign or mistyped handle is always
// noticed. Its lowest bit is set, which tells it from the vendor's pointers.
// Looking one up takes no lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "core/function_ref.h"

namespace openaclnn {

enum class HandleKind : uint8_t {
  tensor,
  list,
  scalar,
  scalar_list,
  int_array,
  float_array,
  bool_array,
  executor,
  stream,
  event,
  context,
  physical_memory,
  buffer,
  queue,
  end
};

namespace handle_table {

static_assert(sizeof(void*) == 8, "a handle needs 64 bits");

// From the top: 32 bits of generation, 27 of index, 4 of kind, and a 1.
inline constexpr int kTagBits = 5;
static_assert(static_cast<int>(HandleKind::end) <= 1 << (kTagBits - 1));
inline constexpr uint32_t kSlotsPerChunk = 1024;
inline constexpr uint32_t kMaxChunks = (uint32_t{1} << (32 - kTagBits)) / kSlotsPerChunk;
inline constexpr uintptr_t kNextGeneration = uintptr_t{1} << 32;
inline constexpr size_t kFreeLists = 256;
// Multiplying by it mixes bits upwards.
inline constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

struct FreeList;

struct Slot {
  std::atomic<uintptr_t> handle;  // 0 while free.
  // The object's address inverted, or LeakSanitizer would take a leaked object for a reachable
  // one. While the slot is free, the next free slot.
  std::atomic<uintptr_t> content;
  uintptr_t last_handle;  // Without its tag.
  FreeList* home;
};

// Threads take slots from different lists, so that they do not contend. A slot always returns to
// its home, so the table stays flat when one thread destroys what another makes.
struct alignas(64) FreeList {
  // Held for a few instructions and hardly ever wanted by two threads, so a flag will do.
  void lock() {
    if (locked.exchange(true, std::memory_order_acquire)) wait_for_lock();
  }
  [[gnu::cold]] void wait_for_lock();
  void unlock() { locked.store(false, std::memory_order_release); }

  void push(Slot& slot) {
    slot.content.store(reinterpret_cast<uintptr_t>(top), std::memory_order_relaxed);
    top = &slot;
  }

  std::atomic<bool> locked{false};
  Slot* top = nullptr;
};

extern constinit std::array<std::atomic<Slot*>, kMaxChunks> chunks;
extern constinit std::array<FreeList, kFreeLists> free_lists;

// Adds a chunk of slots to a list that is locked.
[[gnu::cold]] void grow(FreeList& list);

constexpr uintptr_t tag(HandleKind kind) { return static_cast<uintptr_t>(kind) << 1 | 1; }

// The slot of a live handle, or nullptr.
inline Slot* find(const void* opaque, HandleKind kind) {
  const auto handle = reinterpret_cast<uintptr_t>(opaque);
  if (handle % (1U << kTagBits) != tag(kind)) return nullptr;
  const uint32_t index = static_cast<uint32_t>(handle) >> kTagBits;
  Slot* chunk = chunks[index / kSlotsPerChunk].load(std::memory_order_acquire);
  if (chunk == nullptr) return nullptr;
  Slot* slot = chunk + index % kSlotsPerChunk;
  return slot->handle.load(std::memory_order_acquire) == handle ? slot : nullptr;
}

inline void* object_in(const Slot& slot) {
  const uintptr_t address = ~slot.content.load(std::memory_order_relaxed);
  if (address == 0) __builtin_unreachable();  // Spares every caller a second test.
  return reinterpret_cast<void*>(address);
}

inline void* insert(void* object, uintptr_t tag) {
  const auto thread = reinterpret_cast<uintptr_t>(__builtin_thread_pointer());
  FreeList& list = free_lists[(thread * kGoldenRatio >> 56) % kFreeLists];
  const std::lock_guard lock(list);
  if (list.top == nullptr) grow(list);
  Slot& slot = *list.top;
  list.top = reinterpret_cast<Slot*>(slot.content.load(std::memory_order_relaxed));
  slot.content.store(~reinterpret_cast<uintptr_t>(object), std::memory_order_relaxed);
  const uintptr_t handle = (slot.last_handle += kNextGeneration) | tag;
  slot.handle.store(handle, std::memory_order_release);
  return reinterpret_cast<void*>(handle);
}

// The object, or nullptr if the slot no longer holds the handle. `successor` takes its place;
// without one, the slot is freed.
inline void* take_object(Slot& slot, const void* handle, void* successor = nullptr) {
  FreeList& list = *slot.home;
  const std::lock_guard lock(list);
  if (slot.handle.load(std::memory_order_relaxed) != reinterpret_cast<uintptr_t>(handle))
    return nullptr;
  void* object = object_in(slot);
  if (successor != nullptr) {
    slot.content.store(~reinterpret_cast<uintptr_t>(successor), std::memory_order_relaxed);
  } else {
    slot.handle.store(0, std::memory_order_relaxed);
    list.push(slot);
  }
  return object;
}

}  // namespace handle_table

// Whether this has the form of a handle of ours, alive or not.
inline bool is_tagged(const void* handle) { return (reinterpret_cast<uintptr_t>(handle) & 1) != 0; }

// Hands an object over to a new handle. Its type names its kind as `kKind`.
template <class T>
void* make_handle(std::unique_ptr<T> object) {
  void* handle = handle_table::insert(object.get(), handle_table::tag(T::kKind));
  static_cast<void>(object.release());
  return handle;  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the slot has it, inverted.
}

// The object behind a live handle, or nullptr.
template <class T>
T* find_handle(const void* handle) {
  const handle_table::Slot* slot = handle_table::find(handle, T::kKind);
  return slot != nullptr ? static_cast<T*>(object_in(*slot)) : nullptr;
}

// Ends a handle and takes its object back. Of threads that race to do so, all but one get nullptr.
template <class T>
std::unique_ptr<T> take_handle(const void* handle) {
  handle_table::Slot* slot = handle_table::find(handle, T::kKind);
  return std::unique_ptr<T>(slot != nullptr ? static_cast<T*>(take_object(*slot, handle))
                                            : nullptr);
}

// Gives a handle a new object, and destroys the old one. False if the handle is not alive.
template <class T>
bool replace_object(const void* handle, std::unique_ptr<T> object) {
  handle_table::Slot* slot = handle_table::find(handle, T::kKind);
  const std::unique_ptr<T> old(
      slot != nullptr ? static_cast<T*>(take_object(*slot, handle, object.get())) : nullptr);
  if (old) static_cast<void>(object.release());
  return old != nullptr;
}

// The live handles of one kind, in no order. Other threads may change that meanwhile.
void for_each_handle(HandleKind kind, FunctionRef<void(const void*)> visit);

// The end of the message for a handle that is not alive.
inline constexpr const char* kDeadHandle = "it was destroyed, is of another kind, or is not ours";

}  // namespace openaclnn
