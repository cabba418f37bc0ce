// The kernels that take one element at a time, for steps that no vector kernel has.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

#include "cpu/kernels/arithmetic.h"
#include "cpu/kernels/portable.h"

namespace openaclnn::cpu::portable {
namespace {

constexpr int64_t kGroup = 4;

// The side with the larger step is prefetched: once a group if that fits a line, or else each time.
enum class Prefetched : uint8_t { nothing, group, each };

struct Ahead {
  bool of_destination;
  int64_t offset;
};

template <class T, Prefetched kPrefetched, class Change>
void walk(const Patch patch, Ahead ahead, Change change) {
  const auto [count, dst_step, src_step] = patch.inner;
  const int64_t prefetch_step = ahead.of_destination ? dst_step : src_step;
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    std::byte* dst = patch.dst + row * patch.outer.dst_step;
    const std::byte* src = patch.src + row * patch.outer.src_step;
    const std::byte* prefetched = ahead.of_destination ? dst : src;
    int64_t i = 0;
    // Loads go first, so that none waits to learn whether a store affects it.
    for (; i + kGroup <= count; i += kGroup) {
      T values[kGroup];
      for (int64_t k = 0; k < kGroup; ++k) {
        if (kPrefetched == Prefetched::each || (kPrefetched == Prefetched::group && k == 0)) {
          prefetch<kPrefetched == Prefetched::each ? 1 : 2>(prefetched,
                                                            (i + k) * prefetch_step + ahead.offset);
        }
        values[k] = load<T>(src + (i + k) * src_step);
      }
      for (int64_t k = 0; k < kGroup; ++k) store(change(values[k]), dst + (i + k) * dst_step);
    }
    for (; i < count; ++i) store(change(load<T>(src + i * src_step)), dst + i * dst_step);
  }
}

template <class T, class Change>
void transform_strided(Patch patch, Change change) {
  // An inner loop this short costs more to start than to run.
  constexpr int64_t kShortLoop = 16;
  constexpr int64_t kLinesAhead = 32;
  if (patch.inner.extent < kShortLoop && patch.outer.extent > patch.inner.extent)
    std::swap(patch.inner, patch.outer);

  const Loop& inner = patch.inner;
  const int64_t widest = std::max(inner.dst_step, std::abs(inner.src_step));
  const bool has_next = patch.next.dst != 0 || patch.next.src != 0;
  // With steps this short the stores are the limit, and a call that is one short patch is cached.
  if (widest <= 4 ||
      (!has_next && inner.extent * std::min(widest, kCacheLine) < 8 * kLinesAhead * kCacheLine)) {
    return walk<T, Prefetched::nothing>(patch, {}, change);
  }
  const Offsets along = inner.times(kLinesAhead * kCacheLine / std::min(widest, kCacheLine));
  const Offsets ahead = has_next ? patch.next : along;
  const Ahead side = widest == inner.dst_step ? Ahead{true, ahead.dst} : Ahead{false, ahead.src};
  const int64_t row_step =
      std::abs(side.of_destination ? patch.outer.dst_step : patch.outer.src_step);
  // Rows that share their lines would ask for each many times.
  if (patch.outer.extent > 1 && row_step < kCacheLine)
    return walk<T, Prefetched::nothing>(patch, {}, change);
  widest* kGroup <= kCacheLine ? walk<T, Prefetched::group>(patch, side, change)
                               : walk<T, Prefetched::each>(patch, side, change);
}

}  // namespace

void copy_strided(const Patch& patch) {
  with_size(patch.size, [&]<class T>(T) { transform_strided<T>(patch, std::identity()); });
}

void subtract_strided(const Patch& patch, DType dtype, uint32_t scalar) {
  const auto less_scalar = [scalar](auto value) { return subtract(value, scalar); };
  dtype == ACL_INT32 ? transform_strided<uint32_t>(patch, less_scalar)
                     : transform_strided<float>(patch, less_scalar);
}

}  // namespace openaclnn::cpu::portable
