// Random tensors. An element's words depend only on its row-major position, so its value is the
// same for every layout and thread count.
#pragma once

#include <array>

#include "core/function_ref.h"
#include "core/view.h"
#include "cpu/pieces.h"
#include "cpu/random/philox.h"

namespace openaclnn::cpu {

struct Distribution {
  DType dtype;  // Of the values that it makes.
  int64_t words_per_value;  // 1, 2, 4 or 8.
  // Makes the values from `first` on. There are words and room for `count` rounded up to a step.
  FunctionRef<void(const uint32_t* words, std::byte* values, int64_t first, int64_t count)> make;
};

constexpr int64_t in_whole_steps(int64_t count) { return round_up(count, kRandomStep); }

// Casts the values into a contiguous `out`. If it throws std::bad_alloc, it has written nothing.
void draw(RandomStream stream, const Distribution& distribution, const View& out);

// floor(range * r) for the fraction r of 128 bits that a block is. Its bias is below 2^-64.
inline uint64_t integer_below(uint64_t range, const uint32_t* block) {
  const auto product = [&](const uint32_t* half) {
    return __uint128_t{range} * (uint64_t{half[1]} << 32 | half[0]);
  };
  return static_cast<uint64_t>((product(block + 2) + (product(block) >> 64)) >> 64);
}

// The words of a stream in order, for an algorithm that takes one number after the other.
class RandomCursor {
 public:
  // It starts at a block.
  RandomCursor(RandomStream stream, int64_t block) : stream_(stream), next_word_(4 * block) {}

  uint64_t below(uint64_t range) { return integer_below(range, take(4)); }
  // In (0, 1), from half a block.
  double fraction() {
    const uint32_t* words = take(2);
    return (static_cast<double>((uint64_t{words[1]} << 32 | words[0]) >> 12) + 0.5) * 0x1p-52;
  }

 private:
  const uint32_t* take(size_t count);

  RandomStream stream_;
  int64_t next_word_;
  alignas(uint64_t) std::array<uint32_t, 2 * kRandomStep> words_{};
  size_t used_ = words_.size();
};

}  // namespace openaclnn::cpu
