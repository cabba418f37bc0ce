#include "cpu/kernels/machine.h"

#include <unistd.h>

#include <algorithm>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace openaclnn::cpu {
namespace {

// The third-level cache of one complex of AMD cores, or 0. Some versions of glibc give the sum over
// the whole socket instead, eight times what a core can use.
int64_t amd_complex_cache() {
#ifdef __x86_64__
  constexpr unsigned kCacheProperties = 0x8000001D;
  constexpr unsigned kThirdLevel = 3;
  unsigned kind = 0, shape = 0, sets = 0, unused = 0;
  __builtin_cpu_init();
  if (!__builtin_cpu_is("amd") ||
      __get_cpuid_count(kCacheProperties, kThirdLevel, &kind, &shape, &sets, &unused) == 0 ||
      (kind >> 5 & 7) != kThirdLevel)
    return 0;
  // Each field holds one less than its number: ways, partitions, the bytes of a line, and sets.
  return int64_t{(shape >> 22) + 1} * ((shape >> 12 & 0x3FF) + 1) * ((shape & 0xFFF) + 1) *
         (int64_t{sets} + 1);
#else
  return 0;
#endif
}

bool is_zen5_or_later() {
#ifdef __x86_64__
  constexpr unsigned kZen5Family = 0x1A;
  unsigned signature = 0, unused = 0;
  // The family is the sum of two fields.
  return __get_cpuid(1, &signature, &unused, &unused, &unused) != 0 &&
         (signature >> 8 & 0xF) + (signature >> 20 & 0xFF) >= kZen5Family;
#else
  return false;
#endif
}

}  // namespace

Machine Machine::detect() {
  if (const int64_t bytes = amd_complex_cache(); bytes > 0) {
    return {.last_cache_bytes = bytes,
            .near_last_cache = true,
            .slow_string_moves = true,
            .quick_page_walks = true,
            .eager_stores = is_zen5_or_later()};
  }
#ifdef _SC_LEVEL3_CACHE_SIZE
  return {.last_cache_bytes = std::max<int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), 0)};
#else
  return {};
#endif
}

}  // namespace openaclnn::cpu
