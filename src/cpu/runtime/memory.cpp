// Allocating and releasing device and pinned memory.
#include <sys/sysinfo.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/allocation.h"
#include "core/settings.h"
#include "core/system_file.h"
#include "cpu/runtime/blocks.h"
#include "cpu/runtime/contexts.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

// The vendor documents 64, but ggml counts on 128.
constexpr size_t kAlignment = 512;

// A device rounds sizes up to 32 and may add `padding`. Blocks here have their exact size, so that
// AddressSanitizer sees every overrun.
Status allocate(const char* name, void** result, size_t size, size_t padding, BlockKind kind) {
  TRY(require_argument(name, result));
  const size_t largest = SIZE_MAX - 31 - padding;
  if (size == 0 || size > largest) {
    return fail(ACL_ERROR_INVALID_PARAM, "size is {}, but must be from 1 to {}", size, largest);
  }
  TRY(require_context());

  void* start = nullptr;
  const bool allocated = fits_in_memory(size, 1) && posix_memalign(&start, kAlignment, size) == 0;
  const auto add = [&] {
    add_block({ByteRange::at(start, size), kind});
    return kOk;
  };
  if (!allocated || !catching(add).ok()) {
    std::free(start);
    return fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory for a size of {} bytes", size);
  }
  // As floats this is NaN, and as integers -1: reading it too early shows.
  if (settings().strict && kind == BlockKind::device) std::memset(start, 0xFF, size);
  *result = start;
  return kOk;
}

Status release(const char* name, void* start, BlockKind kind, int32_t code_if_foreign) {
  TRY(require_argument(name, start));
  const auto block = find_block(start);
  if (block && block->kind == kind && block->range.begin == reinterpret_cast<uintptr_t>(start)) {
    TRY(Stream::require_no_race(name, {block->range, true}));
    if (remove_block(start)) {
      std::free(start);
      return kOk;
    }
  }
  return fail(code_if_foreign, "{} is {}, which is not the start of a live block from {}", name,
              start, kind == BlockKind::device ? "aclrtMalloc" : "aclrtMallocHost");
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate("devPtr", devPtr, size, 32, BlockKind::device);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate("devPtr", devPtr, size, 0, BlockKind::device);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return allocate("hostPtr", hostPtr, size, 0, BlockKind::pinned);
}

aclError aclrtFree(void* devPtr) {
  return release("devPtr", devPtr, BlockKind::device, ACL_ERROR_INVALID_PARAM);
}

aclError aclrtFreeHost(void* hostPtr) {
  return release("hostPtr", hostPtr, BlockKind::pinned, ACL_ERROR_RT_PARAM_INVALID);
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  TRY(require_argument("free", free));
  TRY(require_argument("total", total));
  TRY(require_context());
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
