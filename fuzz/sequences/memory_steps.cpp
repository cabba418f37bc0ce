// Allocation, copies and fills.

#include <algorithm>
#include <cstring>

#include "model/extremes.h"
#include "model/rules.h"
#include "sequences/world.h"

namespace fuzz {
namespace {

using model::Block;
using model::Interval;
using model::require;
using model::Space;
using model::Wide;

void* pointer_to(uintptr_t address) { return reinterpret_cast<void*>(address); }

size_t choose_size(World& w) {
  return w.choices.one_in(16) ? static_cast<size_t>(choose_integer(w.choices))
                              : w.choices.below(w.choices.one_in(4) ? 200 : 17);
}

void allocate(World& w) {
  void* address = nullptr;
  void** output = w.or_null(&address);
  constexpr size_t kAbsurd = size_t{1} << 62;
  const size_t size = w.choices.one_in(16) ? w.choices.among({SIZE_MAX, SIZE_MAX - 30, kAbsurd})
                                           : w.choices.below(256);
  const auto policy = choose_enum<aclrtMemMallocPolicy>(w.choices, 8);
  const Refusals refusals =
      w.in_context()
          .when(output == nullptr || size == 0 || size > kAbsurd, ACL_ERROR_INVALID_PARAM)
          .when(size == kAbsurd, ACL_ERROR_RT_MEMORY_ALLOCATION);
  const Space space = w.choices.among({Space::device, Space::pinned});
  if (space == Space::pinned) {
    CHECKED_CALL(refusals, aclrtMallocHost, output, size);
  } else if (w.choices.one_in(2)) {
    CHECKED_CALL(refusals, aclrtMallocAlign32, output, size, policy);
  } else {
    CHECKED_CALL(refusals, aclrtMalloc, output, size, policy);
  }
  if (!refusals.none()) return;
  Block& block = w.arena.adopt(address, size, space);
  require(block.address % 512 == 0, "a block starts at a multiple of 512");
  if (w.strict && space == Space::device) {
    block.bytes.assign(size, 0xff);
  } else {
    w.fill_with_noise(block);
  }
}

void allocate_unpinned(World& w) {
  w.fill_with_noise(w.arena.allocate(1 + w.choices.below(255), Space::host));
}

void release(World& w) {
  const uintptr_t address = w.pick_address();
  const Space space = w.choices.one_in(3) ? Space::pinned : Space::device;
  const Block* block = w.arena.memory().find(address);
  const bool is_start = block != nullptr && block->address == address && block->space == space;
  const bool is_busy = is_start && w.queues.races_with_queued_work({block->span(), true});
  Refusals refusals = Refusals().when(is_busy, ACL_ERROR_RT_PARAM_INVALID);
  if (space == Space::device) {
    CHECKED_CALL(refusals.when(!is_start, ACL_ERROR_INVALID_PARAM), aclrtFree, pointer_to(address));
  } else {
    refusals.when(!is_start, address == 0 ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID);
    CHECKED_CALL(refusals, aclrtFreeHost, pointer_to(address));
  }
  if (!refusals.none()) return;
  w.arena.forget(address);
  w.freed.push_back(address);
}

// The ranges of a copy or fill, and the reasons to refuse it.
struct Transfer {
  explicit Transfer(World& world) : w(world), refusals(world.in_context()) {}

  void add(uintptr_t address, Wide size, bool writes) {
    const Interval range = {address, address + size};
    const Block* block = w.arena.memory().find(address);
    const bool is_tracked = block != nullptr && block->space != Space::host;
    const bool is_inside = block != nullptr && block->span().contains(range);
    const bool is_out_of_bounds = is_tracked ? !is_inside : range.end > model::kAddressLimit;
    refusals.when(address == 0, ACL_ERROR_INVALID_PARAM)
        .when(is_out_of_bounds, ACL_ERROR_RT_PARAM_INVALID);
    is_safe = is_safe && (address == 0 || is_out_of_bounds || is_inside);
    is_unpinned = is_unpinned || !is_tracked;
    accesses.push_back({range, writes});
  }

  const Refusals& unless_racing() {
    for (const Access& access : accesses) {
      refusals.when(w.queues.races_with_queued_work(access), ACL_ERROR_RT_PARAM_INVALID);
    }
    return refusals;
  }

  // Makes the checked `call`, and applies `run` to the model when the library should do its work.
  // Asynchronous work on unpinned memory waits for its stream, and then happens at once.
  void perform(const std::function<bool(const Refusals&)>& call,
               const std::function<int32_t()>& run, bool is_async,
               const Pick<aclrtStream, Queue*>& stream) {
    refusals.when(is_async && stream.is_bad(), ACL_ERROR_RT_INVALID_HANDLE);
    if (is_async && !is_unpinned) {
      if (call(refusals)) w.queues.submit(**stream.object, {run, accesses});
      return;
    }
    if (is_async && refusals.none()) w.queues.drain(**stream.object);
    if (call(unless_racing())) run();
  }

  World& w;
  Refusals refusals;
  std::vector<Access> accesses;
  bool is_unpinned = false;
  // The library trusts memory that is not its own, so such a range must really exist.
  bool is_safe = true;
};

int32_t copy_in_model(model::Memory& memory, uintptr_t to, uintptr_t from, size_t size) {
  std::memmove(memory.bytes({to, Wide{to} + size}).data(),
               memory.bytes({from, Wide{from} + size}).data(), size);
  return 0;
}

aclrtMemcpyKind choose_kind(World& w) {
  return w.choices.one_in(2) ? choose_enum<aclrtMemcpyKind>(w.choices, 8) : ACL_MEMCPY_DEFAULT;
}

void copy(World& w) {
  const uintptr_t to = w.pick_address();
  const uintptr_t from = w.pick_address();
  const size_t size = choose_size(w);
  const size_t room = w.choices.one_in(8) ? choose_size(w) : size;
  const aclrtMemcpyKind kind = choose_kind(w);
  const bool is_async = w.choices.one_in(2);
  const auto stream = w.pick_stream();
  const auto call = [&](const Refusals& refusals) {
    void* dst = pointer_to(to);
    void* src = pointer_to(from);
    return is_async
               ? CHECKED_CALL(refusals, aclrtMemcpyAsync, dst, room, src, size, kind, stream.handle)
               : CHECKED_CALL(refusals, aclrtMemcpy, dst, room, src, size, kind);
  };
  if (size == 0) {
    call({});
    return;
  }

  Transfer transfer(w);
  transfer.add(to, size, true);
  transfer.add(from, size, false);
  if (!transfer.is_safe) return;
  const auto check_arguments = [&](Refusals refusals) {
    return refusals.when(to == 0 || from == 0, ACL_ERROR_INVALID_PARAM)
        .when(kind < 0 || kind > ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE, ACL_ERROR_INVALID_PARAM)
        .when(size > room, ACL_ERROR_RT_PARAM_INVALID)
        .when(is_async && kind == ACL_MEMCPY_HOST_TO_HOST, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  };
  if (to == from && !is_async) {
    call(check_arguments({}));
    return;
  }
  transfer.refusals = check_arguments(transfer.refusals);

  const auto run = [&memory = w.arena.memory(), to, from, size] {
    return copy_in_model(memory, to, from, size);
  };
  transfer.perform(call, run, is_async, stream);
}

void copy_rows(World& w) {
  const uintptr_t to = w.pick_address();
  const uintptr_t from = w.pick_address();
  const size_t width = choose_size(w);
  const size_t height = w.choices.one_in(8) ? choose_size(w) : w.choices.below(4);
  const size_t to_pitch = w.choices.one_in(4) ? choose_size(w) : width;
  const size_t from_pitch = w.choices.one_in(4) ? choose_size(w) : width;
  const aclrtMemcpyKind kind = choose_kind(w);
  const auto call = [&](const Refusals& refusals) {
    return CHECKED_CALL(refusals, aclrtMemcpy2d, pointer_to(to), to_pitch, pointer_to(from),
                        from_pitch, width, height, kind);
  };
  if (width == 0 || height == 0) {
    call({});
    return;
  }

  constexpr size_t kMostRows = 5'242'880;
  const Wide last_row = std::min(height, kMostRows) - 1;
  Transfer transfer(w);
  transfer.add(to, last_row * to_pitch + width, true);
  transfer.add(from, last_row * from_pitch + width, false);
  transfer.refusals.when(width > to_pitch || width > from_pitch, ACL_ERROR_INVALID_PARAM)
      .when(kind < ACL_MEMCPY_HOST_TO_DEVICE || kind > ACL_MEMCPY_DEFAULT, ACL_ERROR_INVALID_PARAM)
      .when(kind == ACL_MEMCPY_DEVICE_TO_DEVICE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT)
      .when(width > 5'000'000 || height > kMostRows, ACL_ERROR_RT_PARAM_INVALID);
  // Nothing is promised about rows that overlap.
  const bool overlaps = transfer.accesses[0].races_with(transfer.accesses[1]);
  if (!transfer.is_safe || (overlaps && transfer.refusals.none())) return;
  if (!call(transfer.unless_racing())) return;
  for (size_t row = 0; row < height; ++row) {
    copy_in_model(w.arena.memory(), to + row * to_pitch, from + row * from_pitch, width);
  }
}

void fill(World& w) {
  const uintptr_t to = w.pick_address();
  const size_t size = choose_size(w);
  const size_t room = w.choices.one_in(8) ? choose_size(w) : size;
  const int32_t value = w.choices.any<int16_t>();
  const bool is_async = w.choices.one_in(2);
  const auto stream = w.pick_stream();
  const auto call = [&](const Refusals& refusals) {
    void* dst = pointer_to(to);
    return is_async
               ? CHECKED_CALL(refusals, aclrtMemsetAsync, dst, room, value, size, stream.handle)
               : CHECKED_CALL(refusals, aclrtMemset, dst, room, value, size);
  };
  if (size == 0) {
    call({});
    return;
  }

  Transfer transfer(w);
  transfer.add(to, size, true);
  if (!transfer.is_safe) return;
  transfer.refusals.when(size > room, ACL_ERROR_RT_PARAM_INVALID);
  const auto run = [&memory = w.arena.memory(), range = transfer.accesses[0].bytes, value] {
    std::ranges::fill(memory.bytes(range), static_cast<uint8_t>(value));
    return 0;
  };
  transfer.perform(call, run, is_async, stream);
}

void measure(World& w) {
  const auto attribute = choose_enum<aclrtMemAttr>(w.choices, ACL_MEM_P2P_HUGE1G + 1);
  size_t unused = 0;
  size_t total = 0;
  size_t* unused_output = w.or_null(&unused);
  size_t* total_output = w.or_null(&total);
  const Refusals refusals =
      w.in_context()
          .when(unused_output == nullptr || total_output == nullptr, ACL_ERROR_INVALID_PARAM)
          .when(attribute < 0 || attribute > ACL_MEM_P2P_HUGE1G, ACL_ERROR_RT_INVALID_MEMORY_TYPE);
  if (CHECKED_CALL(refusals, aclrtGetMemInfo, attribute, unused_output, total_output)) {
    require(total > 0 && unused <= total, "free memory is part of all memory");
  }
}

void measure_and_map(World& w) {
  measure(w);
  use_virtual_memory(w);
}

}  // namespace

std::span<const Step> memory_steps() {
  static constexpr Step kSteps[] = {allocate, allocate_unpinned, release, release,        copy,
                                    copy,     copy_rows,         fill,    measure_and_map};
  return kSteps;
}

}  // namespace fuzz
