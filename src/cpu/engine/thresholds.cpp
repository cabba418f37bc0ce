#include "cpu/engine/thresholds.h"

namespace openaclnn::cpu {

int64_t Thresholds::streaming_traffic_on(const Machine& host) {
  // A near last cache holds no copy of what the second level has, so more of it counts.
  if (host.near_last_cache && host.last_cache_bytes > 0) return host.last_cache_bytes / 8 * 7;
  constexpr int64_t kMiB = 1 << 20;
  // A larger cache than this serves dozens of cores, and a few of them get only a part of it. Arm
  // servers, which tend not to tell the size, are of that kind.
  constexpr int64_t kLargestPrivateCache = 32 * kMiB;
  const bool shared_widely = host.last_cache_bytes > kLargestPrivateCache;
  return host.last_cache_bytes == 0 || shared_widely ? 16 * kMiB : host.last_cache_bytes / 4 * 3;
}

}  // namespace openaclnn::cpu
