// Reservations, physical memory and mappings, and fills across the borders of their granules.

#include "sequences/world.h"

namespace fuzz {
namespace {

using model::require;
using model::require_status;
using model::Wide;

constexpr size_t kGranule = size_t{2} << 20;
constexpr size_t kAbsurd = SIZE_MAX - 1;

void* pointer_to(uintptr_t address) { return reinterpret_cast<void*>(address); }

size_t granules_in(size_t size) { return size / kGranule + (size % kGranule != 0 ? 1 : 0); }

size_t choose_size(World& w, size_t most_granules) {
  if (w.choices.one_in(16)) return w.choices.among({size_t{0}, kAbsurd});
  return (1 + w.choices.below(most_granules)) * kGranule - (w.choices.one_in(4) ? 1 : 0);
}

// 0, and rarely a value that is refused.
uint64_t choose_flags(World& w) { return w.choices.one_in(32) ? 3 : 0; }

// The border below a granule of a reservation, or its end.
struct Place {
  Reservation* reservation = nullptr;
  size_t index = 0;

  uintptr_t address() const { return reservation->address + index * kGranule; }
  std::span<Granule> onwards() const { return std::span(reservation->granules).subspan(index); }
};

Place pick_place(World& w) {
  Reservation& reservation = w.reservations[w.choices.below(w.reservations.size())];
  return {&reservation, w.choices.below(reservation.granules.size() + 1)};
}

Refusals unless_allocatable(void* const* output, size_t size, uint64_t flags) {
  return Refusals()
      .when(output == nullptr || size == 0 || flags != 0, ACL_ERROR_INVALID_PARAM)
      .when(size == kAbsurd, ACL_ERROR_RT_MEMORY_ALLOCATION);
}

void reserve(World& w) {
  void* address = nullptr;
  void** output = w.or_null(&address);
  const size_t size = choose_size(w, 4);
  const uint64_t flags = choose_flags(w);
  if (!CHECKED_CALL(unless_allocatable(output, size, flags), aclrtReserveMemAddress, output, size,
                    0, nullptr, flags)) {
    return;
  }
  const auto start = reinterpret_cast<uintptr_t>(address);
  require(start % kGranule == 0, "a reservation starts at a multiple of the granularity");
  w.reservations.push_back({start, std::vector<Granule>(granules_in(size))});
}

void allocate(World& w) {
  const uint32_t device = w.choices.one_in(32) ? 1 : 0;
  aclrtPhysicalMemProp kind{ACL_MEM_HANDLE_TYPE_NONE,
                            ACL_MEM_ALLOCATION_TYPE_PINNED,
                            ACL_HBM_MEM_HUGE,
                            {device, ACL_MEM_LOCATION_TYPE_DEVICE},
                            0};
  size_t granularity = 0;
  if (CHECKED_CALL(Refusals().when(device != 0, ACL_ERROR_RT_INVALID_DEVICEID),
                   aclrtMemGetAllocationGranularity, &kind, ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM,
                   &granularity)) {
    require(granularity == kGranule, "the granularity is 2 MiB");
  }
  aclrtDrvMemHandle handle = nullptr;
  aclrtDrvMemHandle* output = w.or_null(&handle);
  const size_t size = choose_size(w, 2);
  const uint64_t flags = choose_flags(w);
  const Refusals refusals = unless_allocatable(output, size, flags)
                                .when(device != 0, ACL_ERROR_RT_INVALID_DEVICEID)
                                .when(w.current_context == nullptr, ACL_ERROR_RT_CONTEXT_NULL);
  if (!CHECKED_CALL(refusals, aclrtMallocPhysical, output, size, &kind, flags)) return;
  auto physical = std::make_shared<Physical>();
  const auto fresh = w.strict ? std::optional<uint8_t>(0xff) : std::nullopt;
  physical->edges.assign(granules_in(size), {fresh, fresh});
  w.physical.add(handle, physical);
}

template <typename Entry>
Refusals unless_live(const Entry& entry) {
  return Refusals()
      .when(entry.is_null(), ACL_ERROR_INVALID_PARAM)
      .when(entry.is_bad(), ACL_ERROR_RT_INVALID_HANDLE);
}

void free_physical(World& w) {
  const auto physical = w.physical.pick(w.choices);
  CHECKED_CALL(unless_live(physical), aclrtFreePhysical, physical.handle);
  w.physical.kill(physical.handle);
}

bool any_mapped(std::span<const Granule> granules) {
  return std::ranges::any_of(granules, [](const Granule& g) { return g.physical != nullptr; });
}

void map(World& w) {
  const Place place = pick_place(w);
  const auto pick = w.physical.pick(w.choices);
  const std::shared_ptr<Physical> physical = pick.object != nullptr ? *pick.object : nullptr;
  const size_t count = physical ? physical->edges.size() : 1;
  const size_t size = w.choices.one_in(16) ? choose_size(w, 2) : count * kGranule;
  const size_t skew = w.choices.one_in(32) ? 4096 : 0;
  const uint64_t flags = choose_flags(w);
  const std::span room = place.onwards();
  const bool fits = skew == 0 && count <= room.size() && !any_mapped(room.first(count));
  const Refusals refusals =
      unless_live(pick)
          .when(flags != 0, ACL_ERROR_INVALID_PARAM)
          .when(!fits || granules_in(size) != count, ACL_ERROR_RT_PARAM_INVALID)
          .when(physical && physical->is_mapped, ACL_ERROR_FEATURE_UNSUPPORTED);
  if (!CHECKED_CALL(refusals, aclrtMapMem, pointer_to(place.address() + skew), size, 0, pick.handle,
                    flags) ||
      !physical) {
    return;
  }
  physical->is_mapped = true;
  for (size_t i = 0; i < count; ++i) room[i] = {physical, i};
}

void unmap_at(World& w, const Place& place) {
  const std::span granules = place.onwards();
  const bool is_start = !granules.empty() && granules[0].physical && granules[0].position == 0;
  const size_t count = is_start ? granules[0].physical->edges.size() : 0;
  const aclError status = aclrtUnmapMem(pointer_to(place.address()));
  if (!is_start) return require_status("aclrtUnmapMem", status, ACL_ERROR_RT_PARAM_INVALID);
  const model::Interval all = {place.address(), Wide{place.address()} + Wide{count} * kGranule};
  if (!require_verdict("aclrtUnmapMem", status, w.timeline.check_release(all))) return;
  granules[0].physical->is_mapped = false;
  std::ranges::fill(granules.first(count), Granule{});
}

void unmap(World& w) { unmap_at(w, pick_place(w)); }

void release(World& w) {
  const Place place = pick_place(w);
  const bool is_refused = place.index != 0 || any_mapped(place.onwards());
  if (CHECKED_CALL(Refusals().when(is_refused, ACL_ERROR_RT_PARAM_INVALID), aclrtReleaseMemAddress,
                   pointer_to(place.address()))) {
    w.reservations.erase(w.reservations.begin() + (place.reservation - w.reservations.data()));
  }
}

// Fills the byte below a border, the one above it, or both. The first lies in the reservation.
void fill(World& w) {
  const Place place = pick_place(w);
  const std::vector<Granule>& granules = place.reservation->granules;
  const bool below = place.index == granules.size() || (place.index > 0 && !w.choices.one_in(4));
  const bool above = !below || !w.choices.one_in(4);
  const Granule lower = below ? granules[place.index - 1] : Granule{};
  const Granule upper = above && place.index < granules.size() ? granules[place.index] : Granule{};
  const uintptr_t start = place.address() - (below ? 1 : 0);
  const size_t size = below && above ? 2 : 1;
  const Access access = {{{start, Wide{start} + size}}, true};
  const auto value = w.choices.any<uint8_t>();
  const auto run = [=] {
    if (below) lower.physical->edges[lower.position][1] = value;
    if (above) upper.physical->edges[upper.position][0] = value;
    return 0;
  };

  const bool is_unmapped = (below && !lower.physical) || (above && !upper.physical);
  if (w.choices.one_in(2)) {
    const StreamPick stream = w.pick_stream();
    w.require_queued(aclrtMemsetAsync(pointer_to(start), size, value, size, stream.handle),
                     w.on_stream(stream).when(is_unmapped, ACL_ERROR_RT_PARAM_INVALID), stream,
                     {"aclrtMemsetAsync", {access}, run});
    return;
  }
  const aclError status = aclrtMemset(pointer_to(start), size, value, size);
  const Refusals refusals = w.in_context().when(is_unmapped, ACL_ERROR_RT_PARAM_INVALID);
  if (refusals.none() ? require_verdict("aclrtMemset", status, w.timeline.check_host({access}))
                      : refusals.require("aclrtMemset", status)) {
    run();
  }
}

void require_edges(const World& w) {
  const Bytes unsettled = w.timeline.unsettled();
  const auto require_byte = [&](uintptr_t address, std::optional<uint8_t> expected) {
    uint8_t actual = expected.value_or(0);
    w.read_settled(address, {&actual, 1}, unsettled);
    require(!expected || expected == actual, "physical memory holds what was last written to it");
  };
  for (const Reservation& reservation : w.reservations) {
    uintptr_t address = reservation.address;
    for (const Granule& granule : reservation.granules) {
      if (granule.physical) {
        const auto& [first, last] = granule.physical->edges[granule.position];
        require_byte(address, first);
        require_byte(address + kGranule - 1, last);
      }
      address += kGranule;
    }
  }
}

}  // namespace

void use_virtual_memory(World& w) {
  static constexpr Step kSteps[] = {allocate, allocate, map,   map,     map,     fill,
                                    fill,     fill,     unmap, reserve, release, free_physical};
  for (uint64_t left = w.choices.below(24); left > 0 && !w.choices.exhausted(); --left) {
    (w.reservations.empty() ? reserve : w.choices.among(kSteps))(w);
    require_edges(w);
  }
}

void forget_virtual_contents(World& w) {
  for (const Reservation& reservation : w.reservations) {
    for (const Granule& granule : reservation.granules) {
      if (granule.physical) granule.physical->edges[granule.position] = {};
    }
  }
}

void release_virtual_memory(World& w) {
  require_edges(w);
  for (Reservation& reservation : w.reservations) {
    for (size_t i = 0; i < reservation.granules.size(); ++i) unmap_at(w, {&reservation, i});
    require_status("aclrtReleaseMemAddress",
                   aclrtReleaseMemAddress(pointer_to(reservation.address)), 0);
  }
  for (const auto& physical : w.physical.live())
    require_status("aclrtFreePhysical", aclrtFreePhysical(physical.handle), 0);
}

}  // namespace fuzz
