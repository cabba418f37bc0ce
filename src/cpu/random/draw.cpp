#include "cpu/random/draw.h"

#include <algorithm>
#include <utility>

#include "cpu/dense/assign.h"
#include "cpu/dense/parallel.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {

void draw(RandomStream stream, const Distribution& distribution, const View& out) {
  constexpr int64_t kWords = 2048;
  constexpr int64_t kWordBytes = kWords * sizeof(uint32_t);
  const int64_t words_per_value = distribution.words_per_value;
  const int64_t piece = kWords / words_per_value;
  const Parallel pieces(divide_up(out.count, piece), 32 * kWords,
                        kWordBytes + piece * size_of(distribution.dtype));
  pieces.run([&](int64_t first, int64_t end, std::byte* scratch) {
    auto* const words = reinterpret_cast<uint32_t*>(scratch);
    std::byte* const values = scratch + kWordBytes;
    for (int64_t at = first * piece; at < std::min(end * piece, out.count); at += piece) {
      const int64_t count = std::min(piece, out.count - at);
      bit_kernels().philox(stream, at * words_per_value, in_whole_steps(count) * words_per_value,
                           words);
      distribution.make(words, values, at, count);
      cast_elements(values, distribution.dtype, out.first() + at * out.size, out.dtype, count);
    }
  });
}

const uint32_t* RandomCursor::take(size_t count) {
  if (used_ + count > words_.size()) {
    bit_kernels().philox(stream_, next_word_, std::ssize(words_), words_.data());
    next_word_ += std::ssize(words_);
    used_ = 0;
  }
  return &words_[std::exchange(used_, used_ + count)];
}

}  // namespace openaclnn::cpu
