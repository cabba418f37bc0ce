// The portable kernels that copy.
#include <algorithm>
#include <bit>
#include <utility>

#include "cpu/kernels/element.h"
#include "cpu/kernels/move_bytes.h"
#include "cpu/kernels/portable.h"

namespace openaclnn::cpu::portable {
namespace {

template <class T>
void copy_short_rows(std::byte* dst, const std::byte* src, int64_t bytes, Loop rows) {
  for (int64_t row = 0; row < rows.extent; ++row)
    copy_ends<T>(dst + row * rows.dst_step, src + row * rows.src_step, bytes);
}

template <class T>
void copy_elements(const Patch patch) {
  constexpr int64_t kGroup = 4;
  const auto [count, dst_step, src_step] = patch.inner;
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    std::byte* dst = patch.dst + row * patch.outer.dst_step;
    const std::byte* src = patch.src + row * patch.outer.src_step;
    int64_t i = 0;
    for (; i + kGroup <= count; i += kGroup) {
      // Loads go first, so that none waits to learn whether a store affects it.
      T values[kGroup];
      for (int64_t k = 0; k < kGroup; ++k) values[k] = load<T>(src + (i + k) * src_step);
      for (int64_t k = 0; k < kGroup; ++k) store(values[k], dst + (i + k) * dst_step);
      if (patch.stream) prefetch<2>(dst, i * dst_step + 2 * kPrefetchedBytes);
    }
    for (; i < count; ++i) store(load<T>(src + i * src_step), dst + i * dst_step);
  }
}

}  // namespace

void copy_strided(const Patch& patch) {
  // An inner loop this short costs more to start than to run.
  constexpr int64_t kShortLoop = 8;
  Patch ordered = patch;
  if (patch.inner.extent < std::min(kShortLoop, patch.outer.extent))
    std::swap(ordered.inner, ordered.outer);
  with_size(patch.size, [&]<class T>(T) { copy_elements<T>(ordered); });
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
    move_bytes(patch.dst + row * rows.dst_step, patch.src + row * rows.src_step,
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
  const Loop pieces{job.length, job.pitch, job.size};
  std::byte* dst = job.dst;
  for (const std::byte* source : job.sources) {
    is_element_size(job.size) ? copy_strided({dst, source, pieces, {1, 0, 0}, job.size})
                              : copy_rows({dst, source, {job.size, 1, 1}, pieces, 1});
    dst += job.size;
  }
}

void cross(const Crossing& job) {
  with_size(job.size, [job]<class T>(T) {
    for (int64_t i = 0; const int64_t row : job.rows) {
      for (int64_t k = 0; const int64_t source : job.sources)
        store(load<T>(job.src + source, i), job.dst + row, k++);
      ++i;
    }
  });
}

constinit const Kernels kKernels = {
    .name = "portable",
    .copy_rows = copy_rows,
    .fill_rows = fill_rows,
    .gather_rows = copy_strided,
    .transpose = copy_strided,
    .weave = weave,
    .cross = cross,
    .find_cast = find_cast,
    .find_bounds = find_bounds,
    .select_updates = select_updates,
    .locate = [](Indices, int64_t, const NarrowAxes&, std::byte*) { return false; },
    .accumulate_f16 = nullptr,
    .finish_streaming = [] {},
};

}  // namespace openaclnn::cpu::portable
