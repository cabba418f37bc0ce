#include "strict/memory.h"

#include <algorithm>
#include <map>

#include "core/lazy.h"
#include "cpu/runtime/pages.h"
#include "strict/addresses.h"
#include "strict/contexts.h"
#include "strict/functions.h"
#include "strict/races.h"

namespace openaclnn::strict {
namespace {

using cpu::BlockKind;
using Storage = std::unique_ptr<void, aclError (*)(void*)>;

struct Physical {
  size_t size;
  bool was_mapped = false;
};
using PhysicalTable = std::map<aclrtDrvMemHandle, Physical>;

PhysicalTable& physical_table() { return lazy<PhysicalTable>(); }

constinit Holdings held;
constinit size_t never_mapped_bytes = 0;  // Of physical memory, which is filled when it is mapped.

// New memory is filled, so the kernel would kill the process for what the host does not have free.
Status require_free_memory(size_t size) {
  constexpr size_t kSurelyFree = size_t{16} << 20;
  const size_t owed = size + never_mapped_bytes;
  if (owed <= kSurelyFree) return kOk;
  size_t free = 0;
  size_t total = 0;
  TRY(cpu::aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  return cpu::allocating(size, [&] {
    if (owed > free) throw std::bad_alloc();
  });
}

Holding& holding_of(BlockKind kind) {
  return kind == BlockKind::device   ? held.device
         : kind == BlockKind::pinned ? held.pinned
                                     : held.reserved;
}

void count_in(Holding& holding, size_t size) {
  ++holding.count;
  holding.bytes += size;
}

void count_out(Holding& holding, size_t size) {
  --holding.count;
  holding.bytes -= size;
}

// Gives the program an address for storage of the CPU back end.
Status hand_out(Storage storage, BlockKind kind, size_t size, void** result) {
  // Addresses alone take no context: torch-npu reserves some before it opens the device.
  if (kind != BlockKind::reserved) {
    TRY(require_context());
    TRY(require_free_memory(size));
  }
  TRY(cpu::allocating(size, [&] { *result = add_region(kind, storage.get(), size).start(); }));
  void* const start = storage.release();
  if (kind == BlockKind::device) poison(start, size);
  count_in(holding_of(kind), size);
  return kOk;
}

Status allocate(decltype(&::aclrtMalloc) on_cpu, void** devPtr, size_t size,
                aclrtMemMallocPolicy policy) {
  TRY(require_argument("devPtr", devPtr));
  void* storage = nullptr;
  TRY(on_cpu(&storage, size, policy));
  return hand_out({storage, cpu::aclrtFree}, BlockKind::device, size, devPtr);
}

Region* live_region(const void* address, BlockKind kind) {
  Region* region = find_region(address);
  return region != nullptr && region->ended_by == nullptr && region->kind == kind ? region
                                                                                  : nullptr;
}

Status release(const char* call, const char* name, void* start, BlockKind kind) {
  TRY(require_argument(name, start));
  Region* region = live_region(start, kind);
  if (region == nullptr || region->start() != start)
    return with_history(start, cpu::refuse_release(start, kind));
  TRY(require_unused(name, region->range));
  if (kind == BlockKind::device) TRY(cpu::aclrtFree(region->storage_at(start)));
  count_out(holding_of(kind), region->size());
  retire_region(*region, call);
  return kOk;
}

Status refuse_virtual_address(const void* virPtr, const char* needed) {
  return with_history(
      virPtr, fail(ACL_ERROR_RT_PARAM_INVALID, "virPtr is {}, which is not {}", virPtr, needed));
}

void release_storage(Region& region) {
  std::byte* const storage = region.storage_at(region.start());
  if (region.kind == BlockKind::device) {
    cpu::aclrtFree(storage);
    return;
  }
  for (const auto& [start, size] : region.mappings)
    cpu::aclrtUnmapMem(storage + (start - region.range.begin));
  cpu::aclrtReleaseMemAddress(storage);
}

}  // namespace

const Holdings& holdings() { return held; }

void end_memory(const char* call) noexcept {
  for (const auto& [handle, physical] : physical_table()) cpu::aclrtFreePhysical(handle);
  physical_table().clear();
  never_mapped_bytes = 0;
  for_each_live_region([&](Region& region) {
    if (region.kind == BlockKind::pinned) {
      region.ended_by = call;  // Its storage stays for good, since the host may still touch it.
    } else {
      release_storage(region);
      retire_region(region, call);
    }
  });
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return allocate(cpu::aclrtMalloc, devPtr, size, policy);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return allocate(cpu::aclrtMallocAlign32, devPtr, size, policy);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  TRY(cpu::check_allocation("hostPtr", hostPtr, size, 0));
  TRY(require_context());
  TRY(require_free_memory(size));
  TRY(cpu::allocating(size, [&] { *hostPtr = add_pinned_region(size).start(); }));
  poison(*hostPtr, size);
  count_in(held.pinned, size);
  return kOk;
}

aclError aclrtFree(void* devPtr) { return release(__func__, "devPtr", devPtr, BlockKind::device); }

aclError aclrtFreeHost(void* hostPtr) {
  return release(__func__, "hostPtr", hostPtr, BlockKind::pinned);
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  TRY(require_argument("free", free));
  TRY(require_argument("total", total));
  TRY(require_context());
  return cpu::aclrtGetMemInfo(attr, free, total);
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* prop, uint64_t flags) {
  TRY(require_argument("handle", handle));
  aclrtDrvMemHandle made = nullptr;
  TRY(cpu::aclrtMallocPhysical(&made, size, prop, flags));
  Storage owner(made, cpu::aclrtFreePhysical);
  TRY(require_context());
  TRY(require_free_memory(size));
  TRY(cpu::allocating(size, [&] { physical_table().emplace(made, Physical{size}); }));
  never_mapped_bytes += size;
  count_in(held.physical, size);
  *handle = owner.release();
  return kOk;
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  TRY(cpu::aclrtFreePhysical(handle));
  const Physical& physical = physical_table().at(handle);
  count_out(held.physical, physical.size);
  if (!physical.was_mapped) never_mapped_bytes -= physical.size;
  physical_table().erase(handle);
  return kOk;
}

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr,
                                uint64_t flags) {
  TRY(require_argument("virPtr", virPtr));
  void* storage = nullptr;
  TRY(cpu::aclrtReserveMemAddress(&storage, size, alignment, expectPtr, flags));
  return hand_out({storage, cpu::aclrtReleaseMemAddress}, BlockKind::reserved,
                  cpu::whole_granules(size), virPtr);
}

aclError aclrtReleaseMemAddress(void* virPtr) {
  TRY(require_argument("virPtr", virPtr));
  Region* region = live_region(virPtr, BlockKind::reserved);
  if (region == nullptr || region->start() != virPtr)
    return refuse_virtual_address(virPtr, "the start of a live reservation");
  TRY(cpu::aclrtReleaseMemAddress(region->storage_at(virPtr)));
  count_out(held.reserved, region->size());
  retire_region(*region, __func__);
  return kOk;
}

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags) {
  Region* region = live_region(virPtr, BlockKind::reserved);
  // No reservation of the CPU's has an address of the program's, so it refuses that.
  if (region == nullptr)
    return with_history(virPtr, cpu::aclrtMapMem(virPtr, size, offset, handle, flags));
  decltype(region->mappings) added;
  // An absurd size is a bad argument, which the CPU back end refuses below.
  TRY(cpu::allocating(std::min(size, region->size()), [&] {
    added[reinterpret_cast<uintptr_t>(virPtr)] = cpu::whole_granules(size);
  }));
  std::byte* const storage = region->storage_at(virPtr);
  TRY(cpu::aclrtMapMem(storage, size, offset, handle, flags));
  region->mappings.merge(added);
  if (Physical& physical = physical_table().at(handle); !std::exchange(physical.was_mapped, true)) {
    never_mapped_bytes -= physical.size;
    poison(storage, cpu::whole_granules(size));
  }
  return kOk;
}

aclError aclrtUnmapMem(void* virPtr) {
  TRY(require_argument("virPtr", virPtr));
  Region* region = live_region(virPtr, BlockKind::reserved);
  const auto start = reinterpret_cast<uintptr_t>(virPtr);
  if (region == nullptr || !region->mappings.contains(start))
    return refuse_virtual_address(virPtr, "the start of a mapping");
  TRY(require_unused("virPtr", ByteRange::at(virPtr, region->mappings[start])));
  TRY(cpu::aclrtUnmapMem(region->storage_at(virPtr)));
  region->mappings.erase(start);
  return kOk;
}

}  // namespace openaclnn::strict
