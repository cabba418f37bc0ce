// memmove, without its slow case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace openaclnn::cpu {

// Above this, glibc may copy with `rep movsb`. AMD's Zen 3 runs that 15 times slower if the
// destination lies a few bytes further into its page than the source, as one from malloc often
// does.
inline constexpr size_t kLongestPlainMove = 2048;

void move_long_bytes(std::byte* to, const std::byte* from, size_t bytes);

[[gnu::always_inline]] inline void move_bytes(void* to, const void* from, size_t bytes) {
  if (bytes <= kLongestPlainMove) {
    std::memmove(to, from, bytes);
  } else {
    move_long_bytes(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes);
  }
}

}  // namespace openaclnn::cpu
