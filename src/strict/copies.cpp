// Copies and fills: where each side lies, and what it races with.
#include "cpu/runtime/copies.h"

#include <cstring>
#include <string_view>

#include "cpu/kernels/move_bytes.h"
#include "strict/addresses.h"
#include "strict/contexts.h"
#include "strict/functions.h"
#include "strict/guards.h"
#include "strict/races.h"
#include "strict/streams.h"

namespace openaclnn::strict {
namespace {

struct Side {
  // It lies within one live block, or else in memory that is not ours.
  Status locate() {
    place = find_place(start);
    if (!place && (is_device_address(start) || find_region(start) != nullptr)) {
      return with_history(start, fail(ACL_ERROR_RT_PARAM_INVALID,
                                      "{} is {}, which is in no live block", name, start));
    }
    if (!place) return cpu::require_in_bounds(name, start, size);
    return cpu::require_in_block(name, start, size, *place);
  }

  bool is_on_device() const { return place && place->is_device_memory(); }
  void* storage() const { return place ? place->storage : const_cast<void*>(start); }
  Access access() const { return {{ByteRange::at(start, size)}, writes, {name}}; }

  const char* name;
  const void* start;
  size_t size;
  bool writes;
  std::optional<Place> place = {};
};

Status require_side(const Side& side, bool on_device, const char* kind) {
  if (side.is_on_device() == on_device) return kOk;
  return fail(ACL_ERROR_RT_PARAM_INVALID, "kind is ACL_MEMCPY_{}, but {} is {}, which is {} memory",
              kind, side.name, side.start, on_device ? "host" : "device");
}

// The kind is valid.
Status locate_both(Side& dst, Side& src, aclrtMemcpyKind kind) {
  constexpr const char* kNames[] = {"HOST_TO_HOST",     "HOST_TO_DEVICE", "DEVICE_TO_HOST",
                                    "DEVICE_TO_DEVICE", "DEFAULT",        "HOST_TO_BUF_TO_DEVICE"};
  TRY(dst.locate());
  TRY(src.locate());
  if (kind == ACL_MEMCPY_DEFAULT) return kOk;
  const bool from_device = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  const bool to_host = kind == ACL_MEMCPY_HOST_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_HOST;
  TRY(require_side(dst, !to_host, kNames[kind]));
  return require_side(src, from_device, kNames[kind]);
}

Status locate_filled(Side& side) {
  TRY(side.locate());
  if (side.place) return kOk;
  return fail(ACL_ERROR_RT_PARAM_INVALID,
              "devPtr is {}, which is neither device memory nor from aclrtMallocHost", side.start);
}

Status copy_now(const Side& dst, const Side& src) {
  TRY(require_no_race(dst.access()));
  TRY(require_no_race(src.access()));
  cpu::move_bytes(dst.storage(), src.storage(), dst.size);
  return kOk;
}

// The work is allocated first: GCC 11 leaks the members of an aggregate if a later one throws.
Task task_of(const char* call, std::initializer_list<Access> accesses,
             std::function<Status()> work) {
  return {.call = call, .accesses = accesses, .work = std::move(work)};
}

size_t hash_of(const void* bytes, size_t size) {
  return std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
}

// No call shows the host writing to a pinned source, but its content does: only work that is queued
// by now may change it before the copy.
std::optional<size_t> hash_if_settled(const Side& src, const Stream& stream) {
  if (src.is_on_device() || stream.is_blocked() || is_yet_to_be_written(src.access().footprint))
    return std::nullopt;
  return hash_of(src.start, src.size);
}

// The work of a blocked stream may never run, and so never lift its guard.
void guard_if_pinned(const Side& written, uint64_t turn, const char* call, const Stream& stream) {
  if (!written.place || written.is_on_device() || stream.is_blocked()) return;
  add_guard(ByteRange::at(written.start, written.size), written.place->range, turn, call,
            stream.name());
}

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  if (count == 0) return kOk;
  TRY(cpu::check_copy(dst, destMax, src, count, kind));
  Side to{"dst", dst, count, true};
  Side from{"src", src, count, false};
  if (dst != src) TRY(require_context());
  TRY(locate_both(to, from, kind));
  return dst == src ? kOk : copy_now(to, from);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  if (count == 0) return kOk;
  TRY(cpu::check_queued_copy(dst, destMax, src, count, kind));
  StreamPointer queue;
  TRY(find_stream(stream, queue));
  Side to{"dst", dst, count, true};
  Side from{"src", src, count, false};
  TRY(locate_both(to, from, kind));
  if (!to.place || !from.place) {
    // Memory that is not ours may be gone later. So, as on a device, the copy is done by the
    // return.
    TRY(queue->finish());
    TRY(locate_both(to, from, kind));  // Other threads may have run.
    return copy_now(to, from);
  }
  const uint64_t turn = take_turn();
  const auto work = [target = to.storage(), source = from.storage(), count, turn,
                     hash = hash_if_settled(from, *queue)] {
    const Unguarded open_target(ByteRange::at(target, count), turn);
    const Unguarded open_source(ByteRange::at(source, count), turn);
    if (hash && *hash != hash_of(source, count)) {
      return fail(ACL_ERROR_RT_PARAM_INVALID,
                  "the host has written to src, {}, while the copy was queued; wait for it first",
                  source);
    }
    cpu::move_bytes(target, source, count);
    return kOk;
  };
  TRY(queue->enqueue(task_of(__func__, {from.access(), to.access()}, work)));
  guard_if_pinned(to, turn, __func__, *queue);
  return kOk;
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  if (width == 0 || height == 0) return kOk;
  TRY(cpu::check_rows(dst, dpitch, src, spitch, width, height, kind));
  TRY(require_context());
  Side to{"dst", dst, cpu::span_of_rows(dpitch, width, height), true};
  Side from{"src", src, cpu::span_of_rows(spitch, width, height), false};
  TRY(locate_both(to, from, kind));
  for (const auto& [side, pitch] : {std::pair(&to, dpitch), std::pair(&from, spitch)}) {
    const Axis rows{static_cast<int64_t>(height), static_cast<int64_t>(pitch)};
    Access access = side->access();
    access.footprint = {access.footprint.range, {&rows, 1}, static_cast<int64_t>(width), 1};
    TRY(require_no_race(access));
  }
  return cpu::aclrtMemcpy2d(to.storage(), dpitch, from.storage(), spitch, width, height, kind);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  if (count == 0) return kOk;
  TRY(cpu::check_fill(devPtr, maxCount, count));
  TRY(require_context());
  Side side{"devPtr", devPtr, count, true};
  TRY(locate_filled(side));
  TRY(require_no_race(side.access()));
  std::memset(side.storage(), value, count);
  return kOk;
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  if (count == 0) return kOk;
  TRY(cpu::check_fill(devPtr, maxCount, count));
  StreamPointer queue;
  TRY(find_stream(stream, queue));
  Side side{"devPtr", devPtr, count, true};
  TRY(locate_filled(side));
  const uint64_t turn = take_turn();
  const auto work = [target = side.storage(), value, count, turn] {
    const Unguarded open_target(ByteRange::at(target, count), turn);
    std::memset(target, value, count);
    return kOk;
  };
  TRY(queue->enqueue(task_of(__func__, {side.access()}, work)));
  guard_if_pinned(side, turn, __func__, *queue);
  return kOk;
}

}  // namespace openaclnn::strict
