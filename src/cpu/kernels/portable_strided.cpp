// The kernels that take one element at a time, for steps that no vector kernel has.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <functional>
#include <utility>

#include "cpu/kernels/arithmetic.h"
#include "cpu/kernels/crowding.h"
#include "cpu/kernels/portable.h"

namespace openaclnn::cpu::portable {
namespace {

constexpr int64_t kGroup = 4;
constexpr int64_t kLinesAhead = 32;
// An inner loop this short costs more to start than to run.
constexpr int64_t kShortLoop = 16;

// Loads go first, so that none waits to learn whether a store affects it.
template <class T, class Change>
[[gnu::always_inline]] inline void move_group(std::byte* dst, const std::byte* src, Loop steps,
                                              Change change) {
  T values[kGroup];
  for (int64_t k = 0; k < kGroup; ++k) values[k] = load<T>(src + k * steps.src_step);
  for (int64_t k = 0; k < kGroup; ++k) store(change(values[k]), dst + k * steps.dst_step);
}

// The side with the larger step is prefetched: at both ends of a row, once a group, or for each
// element.
enum class Prefetched : uint8_t { nothing, ends, group, each };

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
    if constexpr (kPrefetched == Prefetched::ends) {
      prefetch<1>(prefetched, ahead.offset);
      prefetch<1>(prefetched, (count - 1) * prefetch_step + ahead.offset);
    }
    int64_t i = 0;
    for (; i + kGroup <= count; i += kGroup) {
      for (int64_t k = 0; k < kGroup; ++k) {
        if (kPrefetched == Prefetched::each || (kPrefetched == Prefetched::group && k == 0)) {
          prefetch<kPrefetched == Prefetched::each ? 1 : 2>(prefetched,
                                                            (i + k) * prefetch_step + ahead.offset);
        }
      }
      move_group<T>(dst + i * dst_step, src + i * src_step, patch.inner, change);
    }
    for (; i < count; ++i) store(change(load<T>(src + i * src_step)), dst + i * dst_step);
  }
}

// For a patch that needs pacing along one of its loops.
template <class T, Loop Patch::* kPaced, class Change>
void walk_paced(const Patch patch, Change change) {
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    if constexpr (kPaced == &Patch::outer) pace();
    for (int64_t i = 0; i < patch.inner.extent; ++i) {
      if constexpr (kPaced == &Patch::inner) pace();
      const Offsets at = patch.outer.times(row) + patch.inner.times(i);
      store(change(load<T>(patch.src + at.src)), patch.dst + at.dst);
    }
  }
}

// The rows of a transposition are too short for the processor to prefetch.
[[gnu::always_inline]] inline void prefetch_next_rows(const Patch& patch) {
  const bool transposes = patch.inner.dst_step < kCacheLine &&
                          std::abs(patch.outer.src_step) < kCacheLine &&
                          std::abs(patch.inner.src_step) >= kCacheLine;
  if (!transposes || patch.next.dst == 0 || machine().near_last_cache) return;
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    for (int64_t at = (patch.inner.extent - 1) * patch.inner.dst_step; at >= 0; at -= kCacheLine)
      prefetch<2>(patch.dst, patch.next.dst + row * patch.outer.dst_step + at);
  }
}

// Each row is straight code with an exit. Inlined, this and the next would run short of registers.
template <class T, class Change>
[[gnu::noinline]] void walk_short_rows(const Patch patch, Change change) {
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    std::byte* dst = patch.dst + row * patch.outer.dst_step;
    const std::byte* src = patch.src + row * patch.outer.src_step;
#pragma GCC unroll 16
    for (int64_t i = 1; i < kShortLoop; ++i) {
      store(change(load<T>(src)), dst);
      if (i == patch.inner.extent) break;
      dst += patch.inner.dst_step;
      src += patch.inner.src_step;
      asm("" : "+r"(dst), "+r"(src));  // Or GCC keeps each offset on the stack.
    }
  }
}

// Goes along a group of rows at once, which divides the cost of starting them.
template <class T, class Change>
[[gnu::noinline]] void walk_abreast(const Patch patch, bool prefetching, Change change) {
  const auto [rows, dst_pitch, src_pitch] = patch.outer;
  int64_t row = 0;
  for (; row + kGroup <= rows; row += kGroup) {
    for (int64_t k = 0; prefetching && k < kGroup; ++k) {
      prefetch<1>(patch.dst, (row + kLinesAhead + k) * dst_pitch);
      prefetch<1>(patch.src, (row + kLinesAhead + k) * src_pitch);
    }
    for (int64_t i = 0; i < patch.inner.extent; ++i) {
      const Offsets at = patch.outer.times(row) + patch.inner.times(i);
      move_group<T>(patch.dst + at.dst, patch.src + at.src, patch.outer, change);
    }
  }
  walk<T, Prefetched::nothing>(patch.after(&Patch::outer, row), {}, change);
}

template <class T, class Change>
void walk_long_rows(const Patch& patch, Change change) {
  const Loop& inner = patch.inner;
  const auto rows_share_lines = [&](int64_t Loop::* side) {
    return patch.outer.extent > 1 && std::abs(patch.outer.*side) < kCacheLine;
  };
  const bool of_destination =
      inner.dst_step >= std::abs(inner.src_step) && !rows_share_lines(&Loop::dst_step);
  const auto side = of_destination ? &Loop::dst_step : &Loop::src_step;
  const int64_t step = std::abs(inner.*side);
  const int64_t next = of_destination ? patch.next.dst : patch.next.src;
  const bool goes_on = (next != 0 || inner.extent > 8 * kLinesAhead) && !rows_share_lines(side);
  // The processor follows shorter steps well enough by itself, unless they lead through memory.
  if (goes_on && step >= kCacheLine && (patch.distant || !machine().near_last_cache)) {
    walk<T, Prefetched::each>(
        patch, {of_destination, next != 0 ? next : kLinesAhead * (inner.*side)}, change);
  } else if (goes_on && patch.stream && step > 4) {
    const int64_t along = (inner.*side < 0 ? -kLinesAhead : kLinesAhead) * kCacheLine;
    walk<T, Prefetched::group>(patch, {of_destination, along}, change);
  } else {
    walk<T, Prefetched::nothing>(patch, {}, change);
  }
}

template <class T, class Change>
void transform_strided(Patch patch, Change change) {
  const int64_t length = patch.inner.extent;
  if (needs_pacing(patch.inner, sizeof(T))) return walk_paced<T, &Patch::inner>(patch, change);
  if (length < kShortLoop && needs_pacing(patch.outer, length * sizeof(T)))
    return walk_paced<T, &Patch::outer>(patch, change);
  if (patch.distant) prefetch_next_rows(patch);
  if (length >= kShortLoop || length >= patch.outer.extent) return walk_long_rows<T>(patch, change);

  const int64_t pitch = std::max(std::abs(patch.outer.dst_step), std::abs(patch.outer.src_step));
  // Rows that use at most four sets of the cache would not stay there for a second visit.
  if ((4 * pitch & (machine().cache_way_bytes - 1)) == 0 && pitch > kCacheLine) {
    if (pitch == patch.outer.dst_step && !machine().near_last_cache)
      return walk<T, Prefetched::ends>(patch, {true, kCrowdedRowsAhead * pitch}, change);
    return walk<T, Prefetched::nothing>(patch, {}, change);
  }
  const bool compact = length * std::abs(patch.inner.src_step) <= 2 * pitch;
  if (compact && (pitch > kCacheLine / 2 || patch.distant)) {
    // Stores in order are up to a third faster, unless each line gets very many or the rows are
    // too far apart for the processor's own prefetching.
    if (sizeof(T) >= 4 && pitch <= 4 * kCacheLine) return walk_short_rows<T>(patch, change);
    return walk_abreast<T>(patch, /*prefetching=*/pitch >= 2 * kCacheLine, change);
  }
  // Going down so many columns would come back to each line of the destination too often.
  constexpr int64_t kManyColumns = 8;
  if (sizeof(T) >= 4 && length >= kManyColumns && patch.inner.dst_step < kCacheLine &&
      !is_crowding(patch.inner.src_step))
    return walk_short_rows<T>(patch, change);
  // Columns share their lines, or are what the source has in one piece.
  std::swap(patch.inner, patch.outer);
  walk_long_rows<T>(patch, change);
}

// For narrow elements that are adjacent in the source, as when a plane becomes a channel. Loads
// compete with stores, so there is one for each word. False, with nothing written, for others.
template <class T>
[[gnu::noinline]] bool try_spread_words(const Patch patch) {
  constexpr int64_t kPerWord = sizeof(uint64_t) / sizeof(T);
  // With longer steps the stores wait for their lines, which `walk` can prefetch.
  const int64_t longest_step = patch.stream ? 4 : 16;
  const auto [count, dst_step, src_step] = patch.inner;
  if (src_step != sizeof(T) || std::abs(dst_step) > longest_step || count < kShortLoop)
    return false;
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    std::byte* dst = patch.dst + row * patch.outer.dst_step;
    const std::byte* src = patch.src + row * patch.outer.src_step;
    int64_t i = 0;
    for (; i + kPerWord <= count; i += kPerWord) {
      auto word = load<uint64_t>(src + i * int64_t{sizeof(T)});
      asm("" : "+r"(word));  // Or the compiler loads each element after all.
      const auto values = std::bit_cast<std::array<T, kPerWord>>(word);
      std::byte* const to = dst + i * dst_step;
#pragma GCC unroll 8
      for (int64_t k = 0; k < kPerWord; ++k)
        store(values[static_cast<size_t>(k)], to + k * dst_step);
    }
    for (; i < count; ++i) store(load<T>(src, i), dst + i * dst_step);
  }
  return true;
}

}  // namespace

void copy_strided(const Patch& patch) {
  if (patch.size == 1 && try_spread_words<uint8_t>(patch)) return;
  if (patch.size == 2 && try_spread_words<uint16_t>(patch)) return;
  with_size(patch.size, [&]<class T>(T) {
    if (patch.inner.src_step != 0 || patch.outer.src_step != 0)
      return transform_strided<T>(patch, std::identity());
    transform_strided<T>(patch, [value = load<T>(patch.src)](T) { return value; });
  });
}

void subtract_strided(const Patch& patch, DType dtype, uint32_t scalar) {
  const auto less_scalar = [scalar](auto value) { return subtract(value, scalar); };
  dtype == ACL_INT32 ? transform_strided<uint32_t>(patch, less_scalar)
                     : transform_strided<float>(patch, less_scalar);
}

}  // namespace openaclnn::cpu::portable
