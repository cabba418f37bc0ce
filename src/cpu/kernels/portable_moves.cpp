// The portable kernels that copy and fill whole rows.
#include <algorithm>
#include <bit>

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

void weave_by_rows(const Weave& job, int64_t first) {
  with_size(job.size, [job, first]<class T>(T) {
    for (int64_t i = first; i < job.length; ++i) {
      for (int64_t k = 0; const std::byte* source : job.sources)
        store(load<T>(source, i), job.dst + i * job.pitch, k++);
    }
  });
}

}  // namespace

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

void weave_from(const Weave& job, int64_t first) {
  const Loop rows{job.length - first, job.pitch, job.size};
  // Starting a strided copy for each source would take longer than so few rows.
  constexpr int64_t kFewRows = 16;
  if (rows.extent < kFewRows && is_element_size(job.size)) return weave_by_rows(job, first);
  std::byte* dst = job.dst + first * job.pitch;
  for (const std::byte* source : job.sources) {
    const std::byte* src = source + first * job.size;
    if (is_element_size(job.size)) {
      copy_strided({dst, src, rows, {1, 0, 0}, job.size});
    } else {
      copy_rows({dst, src, {job.size, 1, 1}, rows, 1});
    }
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
    .vector_bytes = 0,
    .has_masked_stores = false,
    .copy_rows = copy_rows,
    .fill_rows = fill_rows,
    .gather_rows = copy_strided,
    .transpose = copy_strided,
    .spread_rows = copy_strided,
    .weave = weave,
    .cross = cross,
    .find_subtraction = find_subtraction,
    .subtract_short_rows = [](const Patch&, DType, uint32_t) { return false; },
    .find_cast = find_cast,
    .find_bounds = find_bounds,
    .select_updates = select_updates,
    .widest_selected = 0,
    .locate = [](Indices, int64_t, const NarrowAxes&, std::byte*) { return false; },
    .accumulate_f16 = nullptr,
    .finish_streaming = [] {},
};

}  // namespace openaclnn::cpu::portable
