#include "cpu/engine/thresholds.h"

#include <unistd.h>

namespace openaclnn::cpu {

int64_t Thresholds::streaming_traffic_for_this_machine() {
  constexpr int64_t kMiB = 1 << 20;
  int64_t last_cache = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
  last_cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
  // A larger cache than this serves dozens of cores, and a few of them get only a part of it. Arm
  // servers, which tend not to tell the size, are of that kind.
  constexpr int64_t kLargestPrivateCache = 32 * kMiB;
  if (last_cache <= 0 || last_cache > kLargestPrivateCache) return 16 * kMiB;
  return last_cache / 4 * 3;
}

}  // namespace openaclnn::cpu
