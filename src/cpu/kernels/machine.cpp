#include "cpu/kernels/machine.h"

#include <unistd.h>

#include <algorithm>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace openaclnn::cpu {
namespace {

int64_t find_last_cache_bytes() {
#ifdef __x86_64__
  // Where this leaf exists, some versions of glibc give the sum over the whole socket instead.
  constexpr unsigned kCacheProperties = 0x8000001D;
  constexpr unsigned kLevel = 3;
  unsigned kind = 0, shape = 0, sets = 0, unused = 0;
  if (__get_cpuid_count(kCacheProperties, kLevel, &kind, &shape, &sets, &unused) != 0 &&
      (kind >> 5 & 7) == kLevel) {
    // Each field holds one less than its number: ways, partitions, the bytes of a line, and sets.
    return int64_t{(shape >> 22) + 1} * ((shape >> 12 & 0x3FF) + 1) * ((shape & 0xFFF) + 1) *
           (int64_t{sets} + 1);
  }
#endif
#ifdef _SC_LEVEL3_CACHE_SIZE
  return std::max<int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), 0);
#else
  return 0;
#endif
}

}  // namespace

Machine Machine::detect() {
  Machine found{.last_cache_bytes = find_last_cache_bytes()};
#ifdef __x86_64__
  __builtin_cpu_init();
  found.slow_string_moves = __builtin_cpu_is("amd");
#endif
  return found;
}

}  // namespace openaclnn::cpu
