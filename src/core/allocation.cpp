#include "core/allocation.h"

#include <sys/sysinfo.h>

namespace openaclnn {

bool fits_in_memory(uint64_t count, size_t element_size) {
  // Up to this size, asking the kernel would cost more than it tells.
  constexpr uint64_t kSurelyFits = uint64_t{1} << 28;
  uint64_t bytes = 0;
  if (__builtin_mul_overflow(count, element_size, &bytes)) return false;
  struct sysinfo machine;
  return bytes <= kSurelyFits || sysinfo(&machine) != 0 ||
         bytes / machine.mem_unit <= machine.totalram + machine.totalswap;
}

}  // namespace openaclnn
