// The addresses that the program gets for device memory. They lie in one range that the host cannot
// access, and each block there stands for storage of the CPU back end.
#pragma once

#include <map>
#include <optional>

#include "core/function_ref.h"
#include "cpu/runtime/blocks.h"

namespace openaclnn::strict {

// A block of device memory, a reservation, or a pinned block, which is its own storage.
struct Region {
  std::byte* storage_at(const void* address) const {
    return reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(address) + to_storage);
  }
  void* start() const { return reinterpret_cast<void*>(range.begin); }
  size_t size() const { return range.end - range.begin; }

  ByteRange range;
  cpu::BlockKind kind;
  uintptr_t to_storage;
  const char* ended_by = nullptr;  // The last few that were released stay, to explain their use.
  std::map<uintptr_t, size_t> mappings = {};  // Of a reservation: their starts and sizes.
};

// The only one of these that needs no lock.
bool is_device_address(const void* address);

// These throw std::bad_alloc.
Region& add_region(cpu::BlockKind kind, void* storage, size_t size);
// It has pages of its own, so that the host can be kept from them.
Region& add_pinned_region(size_t size);
// The pages of a pinned block are closed now and unmapped later, so that its addresses rest too.
void retire_region(Region& region, const char* call) noexcept;

Region* find_region(const void* address);
void for_each_live_region(FunctionRef<void(Region&)> visit);

// Live memory, as the program's addresses have it.
struct Place : cpu::Block {
  std::byte* storage;  // Of the address that was asked for.
};
std::optional<Place> find_place(const void* address);

// Adds to the cause of a refusal what has become of the address, if that is known.
Status with_history(const void* address, Status refusal);

}  // namespace openaclnn::strict
