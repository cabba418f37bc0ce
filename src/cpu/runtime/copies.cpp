#include "cpu/runtime/copies.h"

#include <cstring>

#include "cpu/kernels/move_bytes.h"
#include "cpu/runtime/blocks.h"
#include "cpu/runtime/contexts.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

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

Status copy_bytes(void* dst, const void* src, size_t count) {
  TRY(require_in_bounds("dst", dst, count));
  TRY(require_in_bounds("src", src, count));
  move_bytes(dst, src, count);
  return kOk;
}

}  // namespace

Status require_in_block(const char* name, const void* start, size_t size, const Block& block) {
  if (block.kind == BlockKind::reserved) {
    return fail(ACL_ERROR_RT_PARAM_INVALID, "{} is {}, which is reserved but not mapped", name,
                start);
  }
  const size_t left = block.range.end - reinterpret_cast<uintptr_t>(start);
  if (size <= left) return kOk;
  return fail(ACL_ERROR_RT_PARAM_INVALID, "{} needs {} bytes, but only {} are left in its block",
              name, size, left);
}

Status require_in_bounds(const char* name, const void* start, size_t size) {
  if (const auto block = find_block(start)) return require_in_block(name, start, size, *block);
  const auto begin = reinterpret_cast<uintptr_t>(start);
  if (begin <= kAddressLimit && size <= kAddressLimit - begin) return kOk;
  return fail(ACL_ERROR_RT_PARAM_INVALID,
              "{} needs {} bytes from {}, which leaves the address space", name, size, start);
}

Status check_copy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  TRY(require_argument("dst", dst));
  TRY(require_argument("src", src));
  TRY(require_kind(kind, ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE));
  return require_at_most("count", count, "destMax", destMax);
}

Status check_queued_copy(void* dst, size_t destMax, const void* src, size_t count,
                         aclrtMemcpyKind kind) {
  TRY(check_copy(dst, destMax, src, count, kind));
  if (kind != ACL_MEMCPY_HOST_TO_HOST) return kOk;
  return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
              "kind is ACL_MEMCPY_HOST_TO_HOST, which no stream can do; use aclrtMemcpy");
}

Status check_rows(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                  size_t height, aclrtMemcpyKind kind) {
  TRY(require_argument("dst", dst));
  TRY(require_argument("src", src));
  TRY(require_at_most("width", width, "dpitch", dpitch, ACL_ERROR_INVALID_PARAM));
  TRY(require_at_most("width", width, "spitch", spitch, ACL_ERROR_INVALID_PARAM));
  TRY(require_kind(kind, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEFAULT));
  if (kind == ACL_MEMCPY_DEVICE_TO_DEVICE) {
    return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                "kind is ACL_MEMCPY_DEVICE_TO_DEVICE, but one side must be the host");
  }
  TRY(require_at_most("width", width, "the limit", kMaxCopyWidth));
  return require_at_most("height", height, "the limit", kMaxCopyHeight);
}

Status check_fill(void* devPtr, size_t maxCount, size_t count) {
  TRY(require_argument("devPtr", devPtr));
  return require_at_most("count", count, "maxCount", maxCount);
}

size_t span_of_rows(size_t pitch, size_t width, size_t height) {
  size_t bytes = 0;
  const bool overflow = __builtin_mul_overflow(pitch, height - 1, &bytes) ||
                        __builtin_add_overflow(bytes, width, &bytes);
  return overflow ? SIZE_MAX : bytes;
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  if (count == 0) return kOk;
  TRY(check_copy(dst, destMax, src, count, kind));
  return dst == src ? kOk : copy_bytes(dst, src, count);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  if (count == 0) return kOk;
  TRY(check_queued_copy(dst, destMax, src, count, kind));
  TRY(require_live_stream(stream));
  return copy_bytes(dst, src, count);
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  if (width == 0 || height == 0) return kOk;
  TRY(check_rows(dst, dpitch, src, spitch, width, height, kind));
  TRY(require_in_bounds("dst", dst, span_of_rows(dpitch, width, height)));
  TRY(require_in_bounds("src", src, span_of_rows(spitch, width, height)));
  for (size_t row = 0; row < height; ++row) {
    move_bytes(static_cast<std::byte*>(dst) + row * dpitch,
               static_cast<const std::byte*>(src) + row * spitch, width);
  }
  return kOk;
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return cpu::aclrtMemsetAsync(devPtr, maxCount, value, count, nullptr);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  if (count == 0) return kOk;
  TRY(check_fill(devPtr, maxCount, count));
  TRY(require_live_stream(stream));
  TRY(require_in_bounds("devPtr", devPtr, count));
  std::memset(devPtr, value, count);
  return kOk;
}

}  // namespace openaclnn::cpu
