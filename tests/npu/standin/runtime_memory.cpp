// libacl_rt.so: allocation, copies and fills.
#include <acl/acl.h>

#include <cstring>

#include "device.h"
#include "ledger.h"

using namespace standin;

namespace {

int allocate_into(void** address, Memory memory, size_t size) {
  const auto held = lock();
  STANDIN_TRY(require_context());
  *address = allocate(memory, size);
  return *address != nullptr ? 0 : refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory");
}

int free_block(Memory memory, void* address) {
  if (address == nullptr) return refuse(ACL_ERROR_INVALID_PARAM, "freeing NULL");
  const auto held = lock();
  if (!is_block(memory, address)) return refuse(ACL_ERROR_RT_PARAM_INVALID, "not such a block");
  release(address);
  return ACL_SUCCESS;
}

int check_copy(const void* dst, size_t capacity, const void* src, size_t size, int kind) {
  if (dst == nullptr || src == nullptr || kind < 0 || kind > ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) {
    return refuse(ACL_ERROR_INVALID_PARAM, "a copy needs two addresses and a kind");
  }
  return size <= capacity ? 0 : refuse(ACL_ERROR_RT_PARAM_INVALID, "count is above destMax");
}

int copy(void* dst, const void* src, size_t size) {
  std::byte* to = backing(dst, size);
  const std::byte* from = backing(src, size);
  if (to == nullptr || from == nullptr) {
    return refuse(ACL_ERROR_RT_PARAM_INVALID, "a copy leaves its block");
  }
  if (memory_at(dst) == Memory::device && memory_at(src) != Memory::device) {
    count(&Activity::bytes_uploaded, static_cast<int64_t>(size));
  }
  std::memmove(to, from, size);
  return ACL_SUCCESS;
}

int fill(void* address, int32_t value, size_t size) {
  std::byte* to = memory_at(address) != Memory::pageable ? backing(address, size) : nullptr;
  if (to == nullptr) return refuse(ACL_ERROR_RT_PARAM_INVALID, "a fill is not within a block");
  std::memset(to, value, size);
  return ACL_SUCCESS;
}

int check_fill(const void* address, size_t capacity, size_t size) {
  if (address == nullptr) return refuse(ACL_ERROR_INVALID_PARAM, "filling NULL");
  return size <= capacity ? 0 : refuse(ACL_ERROR_RT_PARAM_INVALID, "count is above maxCount");
}

void fault_if(int status) {
  if (status != ACL_SUCCESS) throw Fault{ACL_ERROR_RT_SYS_DMA, "a queued copy or fill failed"};
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  STANDIN_ENTER(devPtr && size > 0, ACL_ERROR_INVALID_PARAM);
  return allocate_into(devPtr, Memory::device, size);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(devPtr, size, policy);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  STANDIN_ENTER(hostPtr && size > 0, ACL_ERROR_INVALID_PARAM);
  return allocate_into(hostPtr, Memory::pinned, size);
}

aclError aclrtFree(void* devPtr) { return free_block(Memory::device, devPtr); }

aclError aclrtFreeHost(void* hostPtr) { return free_block(Memory::pinned, hostPtr); }

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  STANDIN_MAY_FAIL();
  if (count == 0) return ACL_SUCCESS;
  STANDIN_TRY(check_copy(dst, destMax, src, count, kind));
  if (dst == src) return ACL_SUCCESS;
  const auto held = lock();
  STANDIN_TRY(require_context());
  return copy(dst, src, count);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  STANDIN_ENTER(kind != ACL_MEMCPY_HOST_TO_HOST, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  if (count == 0) return ACL_SUCCESS;
  STANDIN_TRY(check_copy(dst, destMax, src, count, kind));
  const auto held = lock();
  Stream* found = nullptr;
  STANDIN_TRY(find_own_stream(stream, found));
  if (memory_at(dst) == Memory::pageable || memory_at(src) == Memory::pageable) {
    STANDIN_TRY(found->synchronize());
    return copy(dst, src, count);
  }
  found->enqueue([=] {
    const bool freed = memory_at(dst) == Memory::pageable || memory_at(src) == Memory::pageable;
    fault_if(freed ? ACL_ERROR_RT_PARAM_INVALID : copy(dst, src, count));
  });
  return ACL_SUCCESS;
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  STANDIN_ENTER(kind != ACL_MEMCPY_DEVICE_TO_DEVICE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  if (width == 0 || height == 0) return ACL_SUCCESS;
  if (dst == nullptr || src == nullptr || width > dpitch || width > spitch ||
      kind < ACL_MEMCPY_HOST_TO_DEVICE || kind > ACL_MEMCPY_DEFAULT) {
    return refuse(ACL_ERROR_INVALID_PARAM, "a 2-D copy has a bad address, pitch or kind");
  }
  if (width > 5000000 || height > 5242880) {
    return refuse(ACL_ERROR_RT_PARAM_INVALID, "a 2-D copy is too large");
  }
  const auto held = lock();
  STANDIN_TRY(require_context());
  for (size_t row = 0; row < height; ++row) {
    STANDIN_TRY(copy(static_cast<std::byte*>(dst) + row * dpitch,
                     static_cast<const std::byte*>(src) + row * spitch, width));
  }
  return ACL_SUCCESS;
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  STANDIN_MAY_FAIL();
  if (count == 0) return ACL_SUCCESS;
  STANDIN_TRY(check_fill(devPtr, maxCount, count));
  const auto held = lock();
  STANDIN_TRY(require_context());
  return fill(devPtr, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  STANDIN_MAY_FAIL();
  if (count == 0) return ACL_SUCCESS;
  STANDIN_TRY(check_fill(devPtr, maxCount, count));
  const auto held = lock();
  Stream* found = nullptr;
  STANDIN_TRY(find_own_stream(stream, found));
  found->enqueue([=] { fault_if(fill(devPtr, value, count)); });
  return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  STANDIN_ENTER(free && total, ACL_ERROR_INVALID_PARAM);
  STANDIN_TRY(require_context());
  *free = *total = kCapacity;
  return ACL_SUCCESS;
}
