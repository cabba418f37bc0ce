// The portable kernels that only move bits.
#include <algorithm>
#include <bit>
#include <utility>

#include "cpu/kernels/element.h"
#include "cpu/kernels/portable.h"

namespace openaclnn::cpu::portable {
namespace {

template <class T, bool kPrefetch = false>
void copy_elements(std::byte* dst, const std::byte* src, Loop loop) {
  int64_t i = 0;
  // Loads go first, so that none waits to learn whether a store affects it.
  for (; i + 4 <= loop.extent; i += 4) {
    const std::byte* from = src + i * loop.src_step;
    std::byte* to = dst + i * loop.dst_step;
    if constexpr (kPrefetch) prefetch<2>(to, 256 * loop.dst_step);
    const T a = load<T>(from);
    const T b = load<T>(from + loop.src_step);
    const T c = load<T>(from + 2 * loop.src_step);
    const T d = load<T>(from + 3 * loop.src_step);
    store(a, to);
    store(b, to + loop.dst_step);
    store(c, to + 2 * loop.dst_step);
    store(d, to + 3 * loop.dst_step);
  }
  for (; i < loop.extent; ++i) store(load<T>(src + i * loop.src_step), dst + i * loop.dst_step);
}

// Rows of one to two T, as two moves that overlap.
template <class T>
void copy_short_rows(std::byte* dst, const std::byte* src, int64_t bytes, Loop rows) {
  const int64_t last = bytes - int64_t{sizeof(T)};
  for (int64_t row = 0; row < rows.extent; ++row) {
    const T head = load<T>(src + row * rows.src_step);
    const T tail = load<T>(src + row * rows.src_step + last);
    store(head, dst + row * rows.dst_step);
    store(tail, dst + row * rows.dst_step + last);
  }
}

}  // namespace

void copy_strided(const Patch& patch) {
  // An inner loop this short costs more to start than to run.
  constexpr int64_t kShortLoop = 16;
  Loop inner = patch.inner;
  Loop outer = patch.outer;
  if (inner.extent < kShortLoop && outer.extent > inner.extent) std::swap(inner, outer);
  // Stores with gaps cannot be streamed: each line must be read, so ask for it early.
  const bool prefetch =
      inner.dst_step > std::max<int64_t>(patch.size, 4) && inner.dst_step < kCacheLine;
  with_size(patch.size, [=, dst = patch.dst, src = patch.src]<class T>(T) {
    for (int64_t row = 0; row < outer.extent; ++row) {
      std::byte* to = dst + row * outer.dst_step;
      const std::byte* from = src + row * outer.src_step;
      prefetch ? copy_elements<T, true>(to, from, inner) : copy_elements<T>(to, from, inner);
    }
  });
}

void copy_rows(const Patch& patch) {
  const int64_t bytes = patch.inner.extent * patch.size;
  const Loop rows = patch.outer;
  if (bytes <= 32) {
    const auto size = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes)));
    with_size(size, [&]<class T>(T) { copy_short_rows<T>(patch.dst, patch.src, bytes, rows); });
    return;
  }
  for (int64_t row = 0; row < rows.extent; ++row) {
    std::memcpy(patch.dst + row * rows.dst_step, patch.src + row * rows.src_step,
                static_cast<size_t>(bytes));
  }
}

void fill_rows(const Patch& patch) {
  with_size(patch.size, [&]<class T>(T) {
    const int64_t count = patch.inner.extent;
    for (int64_t row = 0; row < patch.outer.extent; ++row) {
      std::byte* dst = patch.dst + row * patch.outer.dst_step;
      const std::byte* src = patch.src + row * patch.outer.src_step;
      if (std::all_of(src, src + sizeof(T), [&](std::byte part) { return part == *src; })) {
        std::memset(dst, std::to_integer<int>(*src), static_cast<size_t>(count) * sizeof(T));
        continue;
      }
      const T value = load<T>(src);
      for (int64_t i = 0; i < count; ++i) store(value, dst, i);
    }
  });
}

void weave(const Weave& job) {
  with_size(job.size, [&]<class T>(T) {
    std::byte* dst = job.dst;
    for (const std::byte* source : job.sources) {
      copy_elements<T>(dst, source, {job.length, job.pitch, sizeof(T)});
      dst += sizeof(T);
    }
  });
}

constinit const Kernels kKernels = {
    .name = "portable",
    .copy_rows = copy_rows,
    .fill_rows = fill_rows,
    .gather_rows = copy_strided,
    .weave = weave,
    .find_subtraction = find_subtraction,
    .find_cast = find_cast,
    .all_below = all_below,
    .select_updates = select_updates,
    .accumulate_f16 = nullptr,
    .finish_streaming = [] {},
};

}  // namespace openaclnn::cpu::portable
