// Copying and filling bytes.
#include <cstring>

#include "backend/addresses.h"
#include "core/settings.h"
#include "cpu/kernels/move_bytes.h"
#include "cpu/runtime/blocks.h"
#include "cpu/runtime/contexts.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

// One side of a copy or fill.
struct Side {
  const char* name;
  const void* start;
  size_t size;
  bool writes;

  Access access() const { return {ByteRange::at(start, size), writes}; }
};

Status require_in_bounds(const Side& side) {
  const auto begin = reinterpret_cast<uintptr_t>(side.start);
  const auto block = find_block(side.start);
  if (block && block->kind == BlockKind::reserved) {
    return fail(ACL_ERROR_RT_PARAM_INVALID, "{} is {}, which is reserved but not mapped", side.name,
                side.start);
  }
  if (block && side.size > block->range.end - begin) {
    return fail(ACL_ERROR_RT_PARAM_INVALID, "{} needs {} bytes, but only {} are left in its block",
                side.name, side.size, block->range.end - begin);
  }
  if (begin > kAddressLimit || side.size > kAddressLimit - begin) {
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                "{} needs {} bytes from {}, which leaves the address space", side.name, side.size,
                side.start);
  }
  return kOk;
}

Status require_at_most(const char* name, size_t value, const char* limit_name, size_t limit,
                       int32_t code = ACL_ERROR_RT_PARAM_INVALID) {
  if (value <= limit) return kOk;
  return fail(code, "{} is {}, but may not exceed {}, {}", name, value, limit_name, limit);
}

Status require_kind(aclrtMemcpyKind kind, aclrtMemcpyKind lowest, aclrtMemcpyKind highest) {
  if (kind >= lowest && kind <= highest) return kOk;
  return fail(ACL_ERROR_INVALID_PARAM, "kind is {}, but must be from {} to {}",
              static_cast<int32_t>(kind), static_cast<int32_t>(lowest),
              static_cast<int32_t>(highest));
}

Status check_copy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  TRY(require_argument("dst", dst));
  TRY(require_argument("src", src));
  TRY(require_kind(kind, ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE));
  return require_at_most("count", count, "destMax", destMax);
}

Status check_fill(void* devPtr, size_t maxCount, size_t count) {
  TRY(require_argument("devPtr", devPtr));
  return require_at_most("count", count, "maxCount", maxCount);
}

// What must hold before the host touches these bytes without waiting for any stream.
Status check_immediate(std::initializer_list<Side> sides) {
  TRY(require_context());
  for (const Side& side : sides) TRY(require_in_bounds(side));
  for (const Side& side : sides) TRY(Stream::require_no_race(side.name, side.access()));
  return kOk;
}

// Memory that is not ours may be gone by the time that deferred work runs. So, as on a device,
// work on it happens before the call returns.
template <class Work>
Status submit(const char* name, aclrtStream handle, std::initializer_list<Side> sides, Work work) {
  Stream* stream = nullptr;
  TRY(find_stream(handle, stream));
  bool defer = settings().strict;
  for (const Side& side : sides) {
    TRY(require_in_bounds(side));
    defer = defer && find_block(side.start);
  }
  if (!defer) {
    stream->drain();
    for (const Side& side : sides) TRY(Stream::require_no_race(side.name, side.access()));
    return work();
  }
  Task task{.name = name, .work = work};
  for (const Side& side : sides) task.accesses.push_back(side.access());
  stream->enqueue(std::move(task));
  return kOk;
}

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  if (count == 0) return kOk;
  TRY(check_copy(dst, destMax, src, count, kind));
  if (dst == src) return kOk;
  TRY(check_immediate({{"dst", dst, count, true}, {"src", src, count, false}}));
  move_bytes(dst, src, count);
  return kOk;
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  if (count == 0) return kOk;
  TRY(check_copy(dst, destMax, src, count, kind));
  if (kind == ACL_MEMCPY_HOST_TO_HOST) {
    return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                "kind is ACL_MEMCPY_HOST_TO_HOST, which no stream can do; use aclrtMemcpy");
  }
  return submit(__func__, stream, {{"dst", dst, count, true}, {"src", src, count, false}}, [=] {
    move_bytes(dst, src, count);
    return kOk;
  });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  if (width == 0 || height == 0) return kOk;
  TRY(require_argument("dst", dst));
  TRY(require_argument("src", src));
  TRY(require_at_most("width", width, "dpitch", dpitch, ACL_ERROR_INVALID_PARAM));
  TRY(require_at_most("width", width, "spitch", spitch, ACL_ERROR_INVALID_PARAM));
  TRY(require_kind(kind, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEFAULT));
  if (kind == ACL_MEMCPY_DEVICE_TO_DEVICE) {
    return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                "kind is ACL_MEMCPY_DEVICE_TO_DEVICE, but one side must be the host");
  }
  TRY(require_at_most("width", width, "the limit", 5'000'000));
  TRY(require_at_most("height", height, "the limit", 5'242'880));

  const auto span = [&](size_t pitch) {
    size_t bytes = 0;
    const bool overflow = __builtin_mul_overflow(pitch, height - 1, &bytes) ||
                          __builtin_add_overflow(bytes, width, &bytes);
    return overflow ? SIZE_MAX : bytes;
  };
  TRY(check_immediate({{"dst", dst, span(dpitch), true}, {"src", src, span(spitch), false}}));
  for (size_t row = 0; row < height; ++row) {
    move_bytes(static_cast<std::byte*>(dst) + row * dpitch,
               static_cast<const std::byte*>(src) + row * spitch, width);
  }
  return kOk;
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  if (count == 0) return kOk;
  TRY(check_fill(devPtr, maxCount, count));
  TRY(check_immediate({{"devPtr", devPtr, count, true}}));
  std::memset(devPtr, value, count);
  return kOk;
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  if (count == 0) return kOk;
  TRY(check_fill(devPtr, maxCount, count));
  return submit(__func__, stream, {{"devPtr", devPtr, count, true}}, [=] {
    std::memset(devPtr, value, count);
    return kOk;
  });
}

}  // namespace openaclnn::cpu
