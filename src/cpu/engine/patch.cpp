#include "cpu/engine/patch.h"

#include <algorithm>
#include <array>

#include "cpu/engine/thresholds.h"
#include "cpu/kernels/portable.h"

namespace openaclnn::cpu {
namespace {

// Shorter rows are packed together before a transform, which would otherwise mostly run its
// remainder code.
constexpr int64_t kLongRow = 32;

void transpose(const Kernels& kernels, const Patch& patch) {
  std::array<const std::byte*, 256> sources;
  for (int64_t done = 0; done < patch.inner.extent; done += std::ssize(sources)) {
    const std::span group(sources.data(), static_cast<size_t>(std::min(std::ssize(sources),
                                                                       patch.inner.extent - done)));
    int64_t row = done;
    for (const std::byte*& source : group) source = patch.src + row++ * patch.inner.src_step;
    weave(kernels, {patch.dst + done * patch.size, patch.outer.dst_step, group, patch.outer.extent,
                    patch.size, patch.stream});
  }
}

}  // namespace

void weave(const Kernels& kernels, const Weave& job) {
  if (!job.stream || job.sources.size() <= 4 || job.writes_whole_lines()) return kernels.weave(job);

  // Streaming needs whole lines, so ragged rows are put together first.
  const int64_t row_bytes = job.row_bytes();
  alignas(kCacheLine) std::byte staged[kMaxTileBytes];
  kernels.weave({staged, row_bytes, job.sources, job.length, job.size});
  if (job.pitch == row_bytes) {
    kernels.copy_rows(row_patch(job.dst, staged, {row_bytes * job.length, 1, 1}, 1, true));
  } else {
    kernels.copy_rows(
        {job.dst, staged, {row_bytes, 1, 1}, {job.length, job.pitch, row_bytes}, 1, true});
  }
}

void copy_patch(const Kernels& kernels, const Patch& patch) {
  const Loop& inner = patch.inner;
  if (inner.dst_step != patch.size) return portable::copy_strided(patch);
  if (inner.src_step == patch.size) return kernels.copy_rows(patch);
  if (inner.src_step == 0) return kernels.fill_rows(patch);
  // With up to four channels, picking each out of whole vectors beats transposing.
  const bool few_channels = inner.src_step > 0 && inner.src_step <= 4 * patch.size;
  const bool transposed =
      patch.outer.src_step == patch.size && patch.outer.extent * patch.size >= 16;
  transposed && !few_channels ? transpose(kernels, patch) : kernels.gather_rows(patch);
}

// Transforms work on adjacent elements. Other layouts go through buffers, by the copy kernels.
void transform_patch(const Kernels& kernels, const Transform& transform, Patch patch) {
  if (transform.is_copy()) return copy_patch(kernels, patch);
  alignas(kCacheLine) std::byte packed_source[kMaxTileBytes];
  alignas(kCacheLine) std::byte packed_result[kMaxTileBytes];
  const int64_t src_size = transform.src_size();
  const int64_t columns = patch.inner.extent;
  const int64_t rows = patch.outer.extent;
  const bool long_rows = columns >= kLongRow || rows == 1;
  const bool pack_source = !long_rows || patch.inner.src_step != src_size;
  const bool dense_result = patch.outer.dst_step == columns * patch.size;
  const bool pack_result = !(long_rows || dense_result) || patch.inner.dst_step != patch.size;

  if (pack_source) {
    copy_patch(kernels, {packed_source,
                         patch.src,
                         {columns, src_size, patch.inner.src_step},
                         {rows, columns * src_size, patch.outer.src_step},
                         src_size});
    patch.src = packed_source;
    patch.outer.src_step = columns * src_size;
  }
  std::byte* const dst = pack_result ? packed_result : patch.dst;
  const int64_t pitch = pack_result ? columns * patch.size : patch.outer.dst_step;
  const bool stream = patch.stream && !pack_result;
  if (pitch == columns * patch.size && patch.outer.src_step == columns * src_size) {
    transform.apply(dst, patch.src, rows * columns, stream);
  } else {
    for (int64_t row = 0; row < rows; ++row) {
      transform.apply(dst + row * pitch, patch.src + row * patch.outer.src_step, columns, stream);
    }
  }
  if (pack_result) {
    patch.src = packed_result;
    patch.inner.src_step = patch.size;
    patch.outer.src_step = pitch;
    copy_patch(kernels, patch);
  }
}

}  // namespace openaclnn::cpu
