#include "strict/addresses.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>

#include "core/allocation.h"
#include "core/lazy.h"
#include "cpu/runtime/pages.h"
#include "strict/faults.h"
#include "strict/guards.h"

namespace openaclnn::strict {
namespace {

constinit std::atomic<uintptr_t> range_begin{0};
constinit std::atomic<size_t> range_size{0};

struct AddressSpace {
  std::map<uintptr_t, Region> regions;
  uintptr_t next = 0;  // Blocks go round the whole range before an address is used again.

  // A ring of the regions that were released last.
  std::array<uintptr_t, 4096> retired{};
  size_t oldest_retired = 0;
  size_t next_retired = 0;
};

AddressSpace& space() { return lazy<AddressSpace>(); }

// It takes no memory. Clients reserve as many addresses as the device has memory, for each pool.
void reserve_range() {
  constexpr size_t kTimesTheMemory = 64;
  size_t size = kTimesTheMemory * static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * getpagesize());
  for (; size >= cpu::kGranule; size /= 2) {
    void* start =
        mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) continue;
    range_begin = space().next = reinterpret_cast<uintptr_t>(start);
    range_size = size;
    return watch_for_faults();
  }
  throw std::bad_alloc();
}

// Blocks stay a little apart, so that an address just outside one is in no other.
uintptr_t find_room(size_t size, size_t alignment) {
  if (range_size == 0) reserve_range();
  auto& regions = space().regions;
  for (uintptr_t from : {space().next, range_begin.load()}) {
    for (auto above = regions.lower_bound(from);;) {
      const uintptr_t start = (from + cpu::kBlockAlignment + alignment - 1) / alignment * alignment;
      const uintptr_t end = start + size + cpu::kBlockAlignment;
      if (end > range_begin + range_size) break;
      if (above == regions.end() || above->first >= end) return start;
      if (above->second.ended_by != nullptr) {
        above = regions.erase(above);
      } else {
        from = above++->second.range.end;
      }
    }
  }
  throw std::bad_alloc();
}

size_t mapped_size_of_pinned(size_t size) { return size + cpu::kBlockAlignment; }

void forget_oldest_retired() {
  AddressSpace& all = space();
  const auto found = all.regions.find(all.retired[all.oldest_retired++ % all.retired.size()]);
  if (found == all.regions.end() || found->second.ended_by == nullptr) return;
  if (const Region& region = found->second; region.kind == cpu::BlockKind::pinned)
    munmap(region.start(), mapped_size_of_pinned(region.size()));
  all.regions.erase(found);
}

}  // namespace

bool is_device_address(const void* address) {
  const size_t size = range_size;
  return reinterpret_cast<uintptr_t>(address) - range_begin < size;
}

Region& add_region(cpu::BlockKind kind, void* storage, size_t size) {
  const uintptr_t start =
      find_room(size, kind == cpu::BlockKind::device ? cpu::kBlockAlignment : cpu::kGranule);
  space().next = start + size;
  return space().regions[start] = {
             {start, start + size}, kind, reinterpret_cast<uintptr_t>(storage) - start};
}

Region& add_pinned_region(size_t size) {
  auto& regions = space().regions;
  if (!fits_in_memory(size, 1)) throw std::bad_alloc();
  void* const start = mmap(nullptr, mapped_size_of_pinned(size), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  watch_for_faults();
  const ByteRange range = ByteRange::at(start, size);
  try {
    return regions[range.begin] = {range, cpu::BlockKind::pinned, 0};
  } catch (const std::bad_alloc&) {
    munmap(start, mapped_size_of_pinned(size));
    throw;
  }
}

void retire_region(Region& region, const char* call) noexcept {
  AddressSpace& all = space();
  if (all.next_retired - all.oldest_retired == all.retired.size()) forget_oldest_retired();
  region.ended_by = call;
  all.retired[all.next_retired++ % all.retired.size()] = region.range.begin;
  if (region.kind != cpu::BlockKind::pinned) return;
  forget_guards(region.range);
  cpu::close_pages(region.storage_at(region.start()), mapped_size_of_pinned(region.size()));
}

Region* find_region(const void* address) {
  const auto number = reinterpret_cast<uintptr_t>(address);
  auto above = space().regions.upper_bound(number);
  if (above == space().regions.begin()) return nullptr;
  Region& below = (--above)->second;
  return number < below.range.end ? &below : nullptr;
}

void for_each_live_region(FunctionRef<void(Region&)> visit) {
  for (auto& [start, region] : space().regions) {
    if (region.ended_by == nullptr) visit(region);
  }
}

std::optional<Place> find_place(const void* address) {
  const Region* region = find_region(address);
  if (region == nullptr || region->ended_by != nullptr) return std::nullopt;
  Place place{{region->range, region->kind}, region->storage_at(address)};
  if (region->kind != cpu::BlockKind::reserved) return place;
  if (const auto run = cpu::find_block(place.storage)) {
    place.range = {run->range.begin - region->to_storage, run->range.end - region->to_storage};
    place.kind = run->kind;
  }
  return place;
}

Status with_history(const void* address, Status refusal) {
  if (refusal.ok()) return refusal;
  const Region* region = find_region(address);
  if (region != nullptr && region->ended_by != nullptr) {
    cause().format("; {} has released it", region->ended_by);
  } else if (region == nullptr && is_device_address(address)) {
    cause().append("; it lies outside its block, or was freed long ago");
  }
  return refusal;
}

}  // namespace openaclnn::strict
