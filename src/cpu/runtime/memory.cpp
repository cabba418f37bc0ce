// Allocating and releasing device and pinned memory.
#include <sys/sysinfo.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/allocation.h"
#include "core/system_file.h"
#include "cpu/runtime/blocks.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

// Blocks here have their exact size, so that AddressSanitizer sees every overrun.
Status allocate(const char* name, void** result, size_t size, size_t padding, BlockKind kind) {
  TRY(check_allocation(name, result, size, padding));
  return allocating(size, [&] {
    void* start = nullptr;
    if (!fits_in_memory(size, 1) || posix_memalign(&start, kBlockAlignment, size) != 0)
      throw std::bad_alloc();
    std::unique_ptr<void, void (*)(void*)> owner(start, std::free);
    add_block({ByteRange::at(start, size), kind});
    *result = owner.release();
  });
}

Status release(void* start, BlockKind kind) {
  TRY(require_argument(kind == BlockKind::device ? "devPtr" : "hostPtr", start));
  const auto block = find_block(start);
  if (!block || block->kind != kind || !remove_block(start)) return refuse_release(start, kind);
  std::free(start);
  return kOk;
}

}  // namespace

Status check_allocation(const char* name, void** result, size_t size, size_t padding) {
  TRY(require_argument(name, result));
  const size_t largest = SIZE_MAX - 31 - padding;
  if (size != 0 && size <= largest) return kOk;
  return fail(ACL_ERROR_INVALID_PARAM, "size is {}, but must be from 1 to {}", size, largest);
}

Status refuse_release(const void* start, BlockKind kind) {
  const bool on_device = kind == BlockKind::device;
  return fail(on_device ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID,
              "{} is {}, which is not the start of a live block from {}",
              on_device ? "devPtr" : "hostPtr", start,
              on_device ? "aclrtMalloc" : "aclrtMallocHost");
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate("devPtr", devPtr, size, 32, BlockKind::device);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate("devPtr", devPtr, size, 0, BlockKind::device);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return allocate("hostPtr", hostPtr, size, 0, BlockKind::pinned);
}

aclError aclrtFree(void* devPtr) { return release(devPtr, BlockKind::device); }

aclError aclrtFreeHost(void* hostPtr) { return release(hostPtr, BlockKind::pinned); }

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  TRY(require_argument("free", free));
  TRY(require_argument("total", total));
  if (attr < ACL_DDR_MEM || attr > ACL_MEM_P2P_HUGE1G) {
    return fail(ACL_ERROR_RT_INVALID_MEMORY_TYPE, "attr is {}, but must be from 0 to 17",
                static_cast<int32_t>(attr));
  }
  struct sysinfo machine{};
  sysinfo(&machine);
  *free = machine.freeram * machine.mem_unit;
  *total = machine.totalram * machine.mem_unit;
  // This also counts the caches that the kernel would give up for an allocation.
  for_each_line("/proc/meminfo", [&](std::string_view line) {
    if (take_field(line) != "MemAvailable:") return;
    *free = std::min(static_cast<size_t>(leading_number(line)) << 10, *total);
  });
  return kOk;
}

}  // namespace openaclnn::cpu
