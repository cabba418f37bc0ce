#include "cpu/engine/patch.h"

#include <algorithm>
#include <array>

#include "cpu/engine/thresholds.h"
#include "cpu/kernels/portable.h"
#include "cpu/kernels/row_walk.h"

namespace openaclnn::cpu {
namespace {

// Shorter rows are packed together before a transform, which would otherwise mostly run its
// remainder code.
constexpr int64_t kLongRow = 32;

// Streaming needs whole lines. Rows that have none but follow each other can be put together first;
// up to four channels have kernels that do so by themselves.
bool needs_staging(const std::byte* dst, int64_t pitch, int64_t count, int64_t size) {
  if (pitch != count * size) return false;
  return !is_lane_size(size) || (count > 4 && !writes_whole_lines(dst, pitch, pitch));
}

template <class Write>
[[gnu::noinline]] void stream_staged(const Kernels& kernels, std::byte* dst, int64_t bytes,
                                     Write write) {
  alignas(kCacheLine) std::byte staged[kMaxTileBytes];
  prefetch<1>(dst, bytes - 1);  // The last line is written in part, and so must be read.
  write(staged);
  kernels.copy_rows(row_patch(dst, staged, {bytes, 1, 1}, 1, true));
}

// Rows that are as long as whole lines, but start within one, have a way without staging: the end
// of each and the start of the next make a row that does start with a line. `source(k)` stands
// for `job.sources`. False, with nothing written, for other rows.
template <class Source>
bool try_rotated(const Kernels& kernels, const Weave& job, Source source) {
  std::array<const std::byte*, 256> rotated;
  const int64_t count = job.pitch / job.size;
  const int64_t gap = gap_to(job.dst, kCacheLine);
  if (job.pitch % kCacheLine != 0 || !is_lane_size(job.size) || gap % job.size != 0 ||
      count > std::ssize(rotated) || (job.length - 1) * job.size < 16)
    return false;

  const int64_t head = gap / job.size;
  std::byte* const last_row = job.dst + (job.length - 1) * job.pitch;
  with_size(job.size, [&]<class T>(T) {
    for (int64_t k = 0; k < head; ++k) {
      store(load<T>(source(k)), job.dst, k);
      rotated[static_cast<size_t>(count - head + k)] = source(k) + sizeof(T);
    }
    for (int64_t k = head; k < count; ++k) rotated[static_cast<size_t>(k - head)] = source(k);
    kernels.weave({job.dst + gap,
                   job.pitch,
                   {rotated.data(), static_cast<size_t>(count)},
                   job.length - 1,
                   job.size,
                   true,
                   job.next});
    for (int64_t k = head; k < count; ++k) store(load<T>(source(k), job.length - 1), last_row, k);
  });
  return true;
}

void transpose(const Kernels& kernels, const Patch& patch) {
  const Loop rows = patch.outer;
  if (!patch.stream || !needs_staging(patch.dst, rows.dst_step, patch.inner.extent, patch.size))
    return kernels.transpose(patch);
  const auto source = [&](int64_t k) { return patch.src + k * patch.inner.src_step; };
  if (try_rotated(kernels,
                  {patch.dst, rows.dst_step, {}, rows.extent, patch.size, true, patch.next},
                  source))
    return;
  stream_staged(kernels, patch.dst, rows.extent * rows.dst_step, [&](std::byte* staged) {
    kernels.transpose(
        {staged, patch.src, patch.inner, rows, patch.size, false, {0, patch.next.src}});
  });
}

// Transforms work on adjacent elements. Other layouts go through buffers, by the copy kernels.
[[gnu::noinline]] void transform_packed(const Kernels& kernels, const Transform& transform,
                                        Patch patch) {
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
                         src_size,
                         false,
                         {0, patch.next.src},
                         patch.distant});
    patch.next.src = 0;
    patch.src = packed_source;
    patch.outer.src_step = columns * src_size;
  }
  std::byte* const dst = pack_result ? packed_result : patch.dst;
  const int64_t pitch = pack_result ? columns * patch.size : patch.outer.dst_step;
  const bool stream = patch.stream && !pack_result;
  if (pitch == columns * patch.size && patch.outer.src_step == columns * src_size) {
    transform.apply(dst, patch.src, rows * columns, stream);
  } else {
    Patch rowwise = patch;
    rowwise.dst = dst;
    rowwise.outer.dst_step = pitch;
    RowWalk(rowwise, pack_result ? 0 : columns * patch.size, pack_source ? 0 : columns * src_size)
        .run([&](std::byte* to, const std::byte* from) {
          transform.apply(to, from, columns, stream);
        });
  }
  if (pack_result) {
    patch.src = packed_result;
    patch.inner.src_step = patch.size;
    patch.outer.src_step = pitch;
    copy_patch(kernels, patch);
  }
}

}  // namespace

void weave(const Kernels& kernels, const Weave& job) {
  if (!job.stream || !needs_staging(job.dst, job.pitch, std::ssize(job.sources), job.size))
    return kernels.weave(job);
  if (try_rotated(kernels, job, [&](int64_t k) { return job.sources[static_cast<size_t>(k)]; }))
    return;
  stream_staged(kernels, job.dst, job.length * job.pitch, [&](std::byte* staged) {
    kernels.weave({staged, job.pitch, job.sources, job.length, job.size, false, {0, job.next.src}});
  });
}

void copy_patch(const Kernels& kernels, const Patch& patch) {
  const Loop& inner = patch.inner;
  if (inner.dst_step != patch.size) return portable::copy_strided(patch);
  if (inner.src_step == patch.size) return kernels.copy_rows(patch);
  if (inner.src_step == 0) return kernels.fill_rows(patch);
  const bool transposed = patch.outer.src_step == patch.size && patch.outer.extent > 1;
  transposed ? transpose(kernels, patch) : kernels.gather_rows(patch);
}

void transform_patch(const Kernels& kernels, const Transform& transform, const Patch& patch) {
  if (transform.is_copy()) return copy_patch(kernels, patch);
  if (patch.inner.dst_step != patch.size && transform.try_apply_strided(patch)) return;
  transform_packed(kernels, transform, patch);
}

}  // namespace openaclnn::cpu
