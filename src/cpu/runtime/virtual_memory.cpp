// Reserved addresses, physical memory, and the mappings between them.
#include <map>
#include <mutex>

#include "core/allocation.h"
#include "core/lazy.h"
#include "core/locks.h"
#include "cpu/runtime/blocks.h"
#include "cpu/runtime/contexts.h"
#include "cpu/runtime/functions.h"
#include "cpu/runtime/pages.h"

namespace openaclnn::cpu {
namespace {

struct Physical {
  static constexpr HandleKind kKind = HandleKind::physical_memory;
  enum class State : uint8_t { fresh, mapped, unmapped };

  explicit Physical(size_t size) : pages(size, Pages::Use::allocate) {}

  Pages pages;  // Hold the content between two mappings.
  State state = State::fresh;
};

struct Mapping {
  ByteRange range;
  aclrtDrvMemHandle physical;  // May be dead by now.
};
using Mappings = std::map<uintptr_t, Mapping>;  // By their first address.

struct Reservation {
  explicit Reservation(size_t size) : pages(size, Pages::Use::reserve) {}

  Pages pages;
  Mappings mappings;
};
using Reservations = std::map<uintptr_t, std::unique_ptr<Reservation>>;

// locks.mappings guards these, and all physical memory.
Reservations& reservations() { return lazy<Reservations>(); }

uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

Reservation* reservation_at(const void* pointer) {
  auto above = reservations().upper_bound(address_of(pointer));
  if (above == reservations().begin()) return nullptr;
  Reservation* below = (--above)->second.get();
  return address_of(pointer) < below->pages.range().end ? below : nullptr;
}

// Divides a reservation into the runs that these mappings make, and the gaps between them.
BlockChange blocks_of(ByteRange whole, const Mappings& mappings) {
  BlockChange change(whole);
  uintptr_t done = whole.begin;
  for (auto next = mappings.begin(); next != mappings.end();) {
    ByteRange run = next->second.range;
    for (++next; next != mappings.end() && next->first == run.end; ++next)
      run.end = next->second.range.end;
    if (done < run.begin) change.add({{done, run.begin}, BlockKind::reserved});
    change.add({run, BlockKind::mapped});
    done = run.end;
  }
  if (done < whole.end) change.add({{done, whole.end}, BlockKind::reserved});
  return change;
}

Status require_value(const char* name, uint64_t value, bool is_valid, const char* needed) {
  if (is_valid) return kOk;
  return fail(ACL_ERROR_INVALID_PARAM, "{} is {}, but must be {}", name, value, needed);
}

Status require_properties(const aclrtPhysicalMemProp* prop) {
  TRY(require_argument("prop", prop));
  const auto require = [](const char* name, int32_t value, bool is_valid, const char* needed) {
    return require_value(name, static_cast<uint32_t>(value), is_valid, needed);
  };
  TRY(require("prop->handleType", prop->handleType, prop->handleType == ACL_MEM_HANDLE_TYPE_NONE,
              "ACL_MEM_HANDLE_TYPE_NONE"));
  TRY(require("prop->allocationType", prop->allocationType,
              prop->allocationType == ACL_MEM_ALLOCATION_TYPE_PINNED,
              "ACL_MEM_ALLOCATION_TYPE_PINNED"));
  TRY(require("prop->memAttr", prop->memAttr,
              prop->memAttr >= ACL_DDR_MEM && prop->memAttr <= ACL_MEM_P2P_HUGE1G, "from 0 to 17"));
  TRY(require("prop->location.type", prop->location.type,
              prop->location.type == ACL_MEM_LOCATION_TYPE_DEVICE, "ACL_MEM_LOCATION_TYPE_DEVICE"));
  return require_device(prop->location.id);
}

Status dead_physical(aclrtDrvMemHandle handle) {
  return fail(ACL_ERROR_RT_INVALID_HANDLE, "handle {} is not live physical memory: {}", handle,
              kDeadHandle);
}

Status require_room(const Reservation* reservation, const void* virPtr, size_t size) {
  const ByteRange range = ByteRange::at(virPtr, size);
  if (reservation == nullptr || range.begin % kGranule != 0) {
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                "virPtr must be a reserved address and a multiple of {}", kGranule);
  }
  if (const uintptr_t end = reservation->pages.range().end; range.end > end) {
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                "size is {}, but only {} bytes are reserved from virPtr on", size,
                end - range.begin);
  }
  const auto above = reservation->mappings.lower_bound(range.end);
  if (above == reservation->mappings.begin() || !std::prev(above)->second.range.meets(range))
    return kOk;
  return fail(ACL_ERROR_RT_PARAM_INVALID, "the {} bytes from virPtr overlap a mapping", size);
}

}  // namespace

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                          aclrtMemGranularityOptions option, size_t* granularity) {
  TRY(require_argument("granularity", granularity));
  const auto number = static_cast<uint32_t>(option);
  TRY(require_value("option", number, number <= 1, "0 or 1"));
  TRY(require_properties(prop));
  *granularity = kGranule;
  return kOk;
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* prop, uint64_t flags) {
  TRY(require_argument("handle", handle));
  TRY(require_value("size", size, size > 0, "at least 1"));
  TRY(require_value("flags", flags, flags == 0, "0"));
  TRY(require_properties(prop));
  return allocating(size, [&] {
    if (!fits_in_memory(size, 1)) throw std::bad_alloc();
    *handle = make_handle(std::make_unique<Physical>(size));
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  TRY(require_argument("handle", handle));
  const std::scoped_lock lock(locks.mappings);
  return take_handle<Physical>(handle) ? kOk : dead_physical(handle);
}

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr,
                                uint64_t flags) {
  TRY(require_argument("virPtr", virPtr));
  TRY(require_value("size", size, size > 0, "at least 1"));
  TRY(require_value("alignment", alignment, alignment == 0 || kGranule % alignment == 0,
                    "0 or a divisor of 2 MiB"));
  TRY(require_value("expectPtr", address_of(expectPtr), expectPtr == nullptr, "NULL"));
  TRY(require_value("flags", flags, flags <= 1, "0 or 1"));
  const std::scoped_lock lock(locks.mappings);
  return allocating(size, [&] {
    auto reservation = std::make_unique<Reservation>(size);
    std::byte* const start = reservation->pages.start();
    BlockChange change = blocks_of(reservation->pages.range(), {});
    reservations()[address_of(start)] = std::move(reservation);
    change.commit();
    *virPtr = start;
  });
}

aclError aclrtReleaseMemAddress(void* virPtr) {
  TRY(require_argument("virPtr", virPtr));
  const std::scoped_lock lock(locks.mappings);
  const Reservation* reservation = reservation_at(virPtr);
  if (reservation == nullptr || reservation->pages.start() != virPtr) {
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                "virPtr is {}, which is not the start of a live reservation", virPtr);
  }
  if (!reservation->mappings.empty()) {
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                "virPtr has {} mappings left, but must have none; call aclrtUnmapMem first",
                reservation->mappings.size());
  }
  BlockChange(reservation->pages.range()).commit();
  reservations().erase(address_of(virPtr));
  return kOk;
}

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags) {
  TRY(require_argument("virPtr", virPtr));
  TRY(require_argument("handle", handle));
  TRY(require_value("offset", offset, offset == 0, "0"));
  TRY(require_value("flags", flags, flags == 0, "0"));
  const std::scoped_lock lock(locks.mappings);
  Physical* const physical = find_handle<Physical>(handle);
  if (physical == nullptr) return dead_physical(handle);
  const size_t whole = physical->pages.size();
  if (size > whole || whole_granules(size) != whole) {
    return fail(ACL_ERROR_RT_PARAM_INVALID, "size is {}, but must be that of handle, {}", size,
                whole);
  }
  Reservation* const reservation = reservation_at(virPtr);
  TRY(require_room(reservation, virPtr, whole));
  if (physical->state == Physical::State::mapped) {
    return fail(ACL_ERROR_FEATURE_UNSUPPORTED,
                "handle is mapped already: a second mapping is not implemented here");
  }

  return allocating(whole, [&] {
    auto* const start = static_cast<std::byte*>(virPtr);
    Mappings mappings = reservation->mappings;
    mappings[address_of(start)] = {ByteRange::at(start, whole), handle};
    BlockChange change = blocks_of(reservation->pages.range(), mappings);
    open_pages(start, whole);

    if (physical->state == Physical::State::unmapped)
      move_pages(start, physical->pages.start(), whole);
    physical->state = Physical::State::mapped;
    reservation->mappings.swap(mappings);
    change.commit();
  });
}

aclError aclrtUnmapMem(void* virPtr) {
  TRY(require_argument("virPtr", virPtr));
  const std::scoped_lock lock(locks.mappings);
  Reservation* const reservation = reservation_at(virPtr);
  if (reservation == nullptr || !reservation->mappings.contains(address_of(virPtr))) {
    return fail(ACL_ERROR_RT_PARAM_INVALID, "virPtr is {}, which is not the start of a mapping",
                virPtr);
  }
  const Mapping mapping = reservation->mappings.at(address_of(virPtr));

  const size_t size = mapping.range.end - mapping.range.begin;
  return allocating(size, [&] {
    Mappings mappings = reservation->mappings;
    mappings.erase(mapping.range.begin);
    blocks_of(reservation->pages.range(), mappings).commit();
    reservation->mappings.swap(mappings);

    auto* const start = static_cast<std::byte*>(virPtr);
    if (Physical* physical = find_handle<Physical>(mapping.physical)) {
      move_pages(physical->pages.start(), start, size);
      physical->state = Physical::State::unmapped;
    }
    close_pages(start, size);
  });
}

}  // namespace openaclnn::cpu
