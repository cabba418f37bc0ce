// Allocation, copies and fills.

#include <algorithm>
#include <cstring>
#include <utility>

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
  if (w.strict) {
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
  const char* name = space == Space::device ? "aclrtFree" : "aclrtFreeHost";
  const aclError status = (space == Space::device ? aclrtFree : aclrtFreeHost)(pointer_to(address));
  if (!is_start) {
    model::require_status(name, status,
                          space == Space::device || address == 0 ? ACL_ERROR_INVALID_PARAM
                                                                 : ACL_ERROR_RT_PARAM_INVALID);
    return;
  }
  if (!require_verdict(name, status, w.timeline.check_release(block->span()))) return;
  w.arena.forget(address);
  w.freed.push_back(address);
}

// Whether strict mode must know that an address in no block is a stray one.
bool is_known_stray(World& w, uintptr_t address) {
  const Block* below = w.arena.memory().find(address - 1);
  return w.strict && (std::ranges::count(w.freed, address) > 0 ||
                      (below != nullptr && below->space == Space::device));
}

// The ranges of a copy or fill, and the reasons to refuse it.
struct Transfer {
  Transfer(World& world, Refusals first) : w(world), refusals(std::move(first)) {}

  Space add(uintptr_t address, Wide size, bool writes) {
    const Interval range = {address, address + size};
    const Block* block = w.arena.memory().find(address);
    const bool is_tracked = block != nullptr && block->space != Space::host;
    const bool is_inside = block != nullptr && block->span().contains(range);
    const bool is_out_of_bounds = (is_tracked ? !is_inside : range.end > model::kAddressLimit) ||
                                  (block == nullptr && is_known_stray(w, address));
    refusals.when(address == 0, ACL_ERROR_INVALID_PARAM)
        .when(is_out_of_bounds, ACL_ERROR_RT_PARAM_INVALID);
    is_safe = is_safe && (address == 0 || is_out_of_bounds || is_inside);
    is_unpinned = is_unpinned || !is_tracked;
    accesses.push_back({{range}, writes});
    return is_tracked ? block->space : Space::host;
  }

  void add_sides(uintptr_t to, Wide to_size, uintptr_t from, Wide from_size, aclrtMemcpyKind kind) {
    const bool to_device = add(to, to_size, true) == Space::device;
    const bool from_device = add(from, from_size, false) == Space::device;
    const aclrtMemcpyKind truth =
        from_device ? (to_device ? ACL_MEMCPY_DEVICE_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST)
                    : (to_device ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_HOST_TO_HOST);
    if (kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) kind = ACL_MEMCPY_HOST_TO_DEVICE;
    refusals.when(w.strict && kind != ACL_MEMCPY_DEFAULT && kind != truth,
                  ACL_ERROR_RT_PARAM_INVALID);
  }

  // These two check the call, and apply `run` to the model when the library should do its work.
  void require_at_once(const char* name, aclError status, const std::function<int32_t()>& run) {
    if (!refusals.none()) {
      refusals.require(name, status);
    } else if (require_verdict(name, status, w.timeline.check_host(accesses))) {
      run();
    }
  }

  // Work on unpinned memory waits for its stream, and then happens at once.
  void require_async(const char* name, aclError status, const std::function<int32_t()>& run,
                     const StreamPick& stream) {
    if (!refusals.none() || !is_unpinned) {
      w.require_queued(status, refusals, stream, {name, accesses, run});
      return;
    }
    const Queue& queue = **stream.object;
    Verdict endless = w.timeline.wait_for(queue.last);
    if (endless.empty()) return require_at_once(name, status, run);
    take_message();
    fuzz::add(endless, queue.failure);
    w.timeline.open_outcome = endless;
  }

  World& w;
  Refusals refusals;
  Accesses accesses;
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
  copy_bytes(w, to, room, from, size, choose_kind(w));
}

Bytes rows_at(uintptr_t start, size_t pitch, size_t width, size_t height) {
  Bytes rows;
  for (size_t row = 0; row < height; ++row) {
    rows.push_back({start + row * pitch, start + row * pitch + width});
  }
  return rows;
}

void copy_rows(World& w) {
  const uintptr_t to = w.pick_address();
  const uintptr_t from = w.pick_address();
  const size_t width = choose_size(w);
  const size_t height = w.choices.one_in(8) ? choose_size(w) : w.choices.below(4);
  const size_t to_pitch = w.choices.one_in(4) ? choose_size(w) : width;
  const size_t from_pitch = w.choices.one_in(4) ? choose_size(w) : width;
  const aclrtMemcpyKind kind = choose_kind(w);
  const auto call = [&] {
    return aclrtMemcpy2d(pointer_to(to), to_pitch, pointer_to(from), from_pitch, width, height,
                         kind);
  };
  if (width == 0 || height == 0) return model::require_status("aclrtMemcpy2d", call(), 0);

  constexpr size_t kMostRows = 5'242'880;
  const Wide last_row = std::min(height, kMostRows) - 1;
  Transfer transfer(w, w.in_context());
  transfer.add_sides(to, last_row * to_pitch + width, from, last_row * from_pitch + width, kind);
  transfer.refusals.when(width > to_pitch || width > from_pitch, ACL_ERROR_INVALID_PARAM)
      .when(kind < ACL_MEMCPY_HOST_TO_DEVICE || kind > ACL_MEMCPY_DEFAULT, ACL_ERROR_INVALID_PARAM)
      .when(kind == ACL_MEMCPY_DEVICE_TO_DEVICE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT)
      .when(width > 5'000'000 || height > kMostRows, ACL_ERROR_RT_PARAM_INVALID);
  if (!transfer.is_safe) return;
  if (transfer.refusals.none()) {
    // Nothing is promised about rows that overlap.
    if (meet(transfer.accesses[0].bytes, transfer.accesses[1].bytes)) return;
    transfer.accesses[0].bytes = rows_at(to, to_pitch, width, height);
    transfer.accesses[1].bytes = rows_at(from, from_pitch, width, height);
  }
  transfer.require_at_once("aclrtMemcpy2d", call(), [&] {
    for (size_t row = 0; row < height; ++row) {
      copy_in_model(w.arena.memory(), to + row * to_pitch, from + row * from_pitch, width);
    }
    return 0;
  });
}

void fill(World& w) {
  const uintptr_t to = w.pick_address();
  const size_t size = choose_size(w);
  const size_t room = w.choices.one_in(8) ? choose_size(w) : size;
  const bool is_async = w.choices.one_in(2);
  fill_bytes(w, to, room, size, is_async, w.pick_stream());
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

void copy_bytes(World& w, uintptr_t to, size_t room, uintptr_t from, size_t size,
                aclrtMemcpyKind kind) {
  const bool is_async = w.choices.one_in(2);
  const StreamPick stream = w.pick_stream();
  const char* name = is_async ? "aclrtMemcpyAsync" : "aclrtMemcpy";
  const auto call = [&] {
    void* dst = pointer_to(to);
    void* src = pointer_to(from);
    return is_async ? aclrtMemcpyAsync(dst, room, src, size, kind, stream.handle)
                    : aclrtMemcpy(dst, room, src, size, kind);
  };
  if (size == 0) return model::require_status(name, call(), 0);

  // A copy to the same place does nothing, and only strict mode looks at its range.
  const bool is_idle = to == from && !is_async;
  Transfer transfer(w, is_async ? w.on_stream(stream) : is_idle ? Refusals() : w.in_context());
  if (w.strict || !is_idle) transfer.add_sides(to, size, from, size, kind);
  if (!transfer.is_safe) return;
  transfer.refusals.when(to == 0 || from == 0, ACL_ERROR_INVALID_PARAM)
      .when(kind < 0 || kind > ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE, ACL_ERROR_INVALID_PARAM)
      .when(size > room, ACL_ERROR_RT_PARAM_INVALID)
      .when(is_async && kind == ACL_MEMCPY_HOST_TO_HOST, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  const auto run = [&memory = w.arena.memory(), to, from, size] {
    return copy_in_model(memory, to, from, size);
  };
  if (is_idle) {
    transfer.refusals.require(name, call());
  } else if (is_async) {
    transfer.require_async(name, call(), run, stream);
  } else {
    transfer.require_at_once(name, call(), run);
  }
}

void fill_bytes(World& w, uintptr_t to, size_t room, size_t size, bool is_async,
                const StreamPick& stream) {
  const int32_t value = w.choices.any<int16_t>();
  const char* name = is_async ? "aclrtMemsetAsync" : "aclrtMemset";
  const auto call = [&] {
    return is_async ? aclrtMemsetAsync(pointer_to(to), room, value, size, stream.handle)
                    : aclrtMemset(pointer_to(to), room, value, size);
  };
  if (size == 0) return model::require_status(name, call(), 0);

  Transfer transfer(w, is_async ? w.on_stream(stream) : w.in_context());
  transfer.add(to, size, true);
  if (!transfer.is_safe) return;
  transfer.refusals.when(size > room || (w.strict && transfer.is_unpinned),
                         ACL_ERROR_RT_PARAM_INVALID);
  const auto run = [&memory = w.arena.memory(), range = transfer.accesses[0].bytes[0], value] {
    std::ranges::fill(memory.bytes(range), static_cast<uint8_t>(value));
    return 0;
  };
  if (is_async) {
    transfer.require_async(name, call(), run, stream);
  } else {
    transfer.require_at_once(name, call(), run);
  }
}

std::span<const Step> memory_steps() {
  static constexpr Step kSteps[] = {allocate, allocate_unpinned, release, release,        copy,
                                    copy,     copy_rows,         fill,    measure_and_map};
  return kSteps;
}

}  // namespace fuzz
