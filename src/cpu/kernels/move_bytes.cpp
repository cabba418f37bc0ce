#include "cpu/kernels/move_bytes.h"

#include <algorithm>

#include "cpu/kernels/kernels.h"
#include "cpu/kernels/machine.h"

namespace openaclnn::cpu {

void move_long_bytes(std::byte* to, const std::byte* from, size_t bytes) {
  const uintptr_t distance = reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from);
  const uintptr_t within_page = distance % kPage;
  if (within_page == 0 || within_page >= kCacheLine || !machine().slow_string_moves) {
    std::memmove(to, from, bytes);
    return;
  }
  // The library copies each piece backwards, so that no load seems to follow a store to its place.
  // The pieces go the same way, unless that would overwrite what is yet to be read.
  const bool forwards = -distance < bytes;
  for (size_t done = 0; done < bytes; done += kLongestPlainMove) {
    const size_t piece = std::min(kLongestPlainMove, bytes - done);
    const size_t at = forwards ? done : bytes - done - piece;
    std::memmove(to + at, from + at, piece);
  }
}

}  // namespace openaclnn::cpu
