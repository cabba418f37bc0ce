#include "cpu/engine/thresholds.h"

#include <unistd.h>

#include <algorithm>

namespace openaclnn::cpu {

int64_t Thresholds::streaming_traffic_for_this_machine() {
  constexpr int64_t kMiB = 1 << 20;
  int64_t last_cache = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
  last_cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
  if (last_cache <= 0) last_cache = 32 * kMiB;
  // Other cores, and in a virtual machine other guests, use the same cache.
  return std::clamp(last_cache / 2, 4 * kMiB, 32 * kMiB);
}

}  // namespace openaclnn::cpu
