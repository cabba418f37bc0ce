#include "cpu/engine/patch.h"

#include <algorithm>
#include <cstring>

#include "cpu/engine/tile_buffer.h"
#include "cpu/kernels/portable.h"

namespace openaclnn::cpu {
namespace {

// Whether a transposition could go through a buffer, and is more than the channels of some pixels.
bool is_square_tile(const Patch& patch) {
  return std::min(patch.inner.extent, patch.outer.extent) * patch.size >= kCacheLine &&
         patch.inner.extent * patch.outer.extent * patch.size <= kMaxTileBytes;
}

// Copies the source of `patch` to `buffer`, in rows along one of its loops, and makes that the
// source.
void pack_source(const Kernels& kernels, Patch& patch, int64_t size, Loop Patch::* rows,
                 std::byte* buffer) {
  Loop& along = patch.*rows;
  Loop& across = rows == &Patch::inner ? patch.outer : patch.inner;
  const int64_t pitch = along.extent * size;
  copy_patch(kernels, {buffer,
                       patch.src,
                       {along.extent, size, along.src_step},
                       {across.extent, pitch, across.src_step},
                       size,
                       false,
                       {0, patch.next.src}});
  patch.src = buffer;
  patch.next.src = 0;
  along.src_step = size;
  across.src_step = pitch;
}

// Copies `buffer`, which has the rows of `patch` one after the other, to its destination.
void unpack(const Kernels& kernels, const std::byte* buffer, const Patch& patch) {
  const auto [rows, pitch, _] = patch.outer;
  const int64_t bytes = patch.inner.extent * patch.size;
  const Loop outer{rows, pitch, bytes};
  if (patch.inner.dst_step != patch.size) {
    const Loop inner{patch.inner.extent, patch.inner.dst_step, patch.size};
    portable::copy_strided({patch.dst, buffer, inner, outer, patch.size});
  } else if (pitch == bytes) {
    kernels.copy_rows(row_patch(patch.dst, buffer, {rows * bytes, 1, 1}, 1, patch.stream));
  } else {
    const bool stream = patch.stream && writes_whole_lines(patch.dst, pitch, bytes);
    kernels.copy_rows({patch.dst, buffer, {bytes, 1, 1}, outer, 1, stream});
  }
}

// A transposition writes a little of each row in turn. That suits neither gaps, nor rows that
// conflict in the cache, nor streaming, which needs whole lines.
bool needs_staging(const Patch& patch) {
  const auto [rows, pitch, _] = patch.outer;
  const int64_t bytes = patch.inner.extent * patch.size;
  if (rows * bytes > kMaxTileBytes) return false;
  if (patch.inner.dst_step != patch.size || conflict(rows, pitch)) return true;
  // Up to four channels have kernels that put lines together themselves.
  return patch.stream && pitch == bytes &&
         (!is_lane_size(patch.size) ||
          (patch.inner.extent > 4 && !writes_whole_lines(patch.dst, pitch, bytes)));
}

// Has `write(dst, pitch, stream, next)` fill the destination of `patch`, directly or by a buffer.
template <class Write>
void write_transposed(const Kernels& kernels, const Patch& patch, Write write) {
  if (!needs_staging(patch))
    return write(patch.dst, patch.outer.dst_step, patch.stream, patch.next);
  const int64_t pitch = patch.inner.extent * patch.size;
  const TileBuffer staged(patch.outer.extent * pitch);
  write(staged.data(), pitch, false, Offsets{0, patch.next.src});
  unpack(kernels, staged.data(), patch);
}

// From columns without gaps.
void transpose(const Kernels& kernels, const Patch& patch) {
  write_transposed(kernels, patch, [&](std::byte* dst, int64_t pitch, bool stream, Offsets next) {
    kernels.transpose({dst,
                       patch.src,
                       {patch.inner.extent, patch.size, patch.inner.src_step},
                       {patch.outer.extent, pitch, patch.size},
                       patch.size,
                       stream,
                       next});
  });
}

// Narrow elements gain so much from the vector kernel that it pays to pack whatever keeps them from
// it: gaps on either side, and columns that are reversed or conflict in the cache.
bool needs_packing(const Patch& patch) {
  return patch.size <= 2 && is_square_tile(patch) &&
         (patch.inner.dst_step != patch.size || patch.outer.src_step != patch.size ||
          conflict(patch.inner.extent, patch.inner.src_step));
}

void transpose_packed(const Kernels& kernels, Patch patch) {
  const TileBuffer packed(patch.inner.extent * patch.outer.extent * patch.size);
  pack_source(kernels, patch, patch.size, &Patch::outer, packed.data());
  transpose(kernels, patch);
}

// Transforms work on adjacent elements. Other layouts go through buffers, by the copy kernels.
void transform_packed(const Kernels& kernels, const Transform& transform, Patch patch) {
  // Shorter rows are packed together, or the transform would mostly run its remainder code.
  constexpr int64_t kLongRow = 48;
  const int64_t src_size = transform.src_size();
  const int64_t columns = patch.inner.extent;
  const int64_t rows = patch.outer.extent;
  const int64_t row_bytes = columns * patch.size;
  const bool long_rows = columns >= kLongRow || rows == 1;

  const TileBuffer source(rows * columns * src_size);
  if (!long_rows || patch.inner.src_step != src_size)
    pack_source(kernels, patch, src_size, &Patch::inner, source.data());

  const TileBuffer result(rows * row_bytes);
  const bool direct =
      patch.inner.dst_step == patch.size && (long_rows || patch.outer.dst_step == row_bytes);
  std::byte* const dst = direct ? patch.dst : result.data();
  const int64_t pitch = direct ? patch.outer.dst_step : row_bytes;
  const bool stream = patch.stream && direct;
  if (pitch == row_bytes && patch.outer.src_step == columns * src_size) {
    transform.apply(dst, patch.src, rows * columns, stream);
  } else {
    for (int64_t row = 0; row < rows; ++row)
      transform.apply(dst + row * pitch, patch.src + row * patch.outer.src_step, columns, stream);
  }
  if (!direct) unpack(kernels, result.data(), patch);
}

// Whether it broadcasts a short row with no gaps, as a colour over an image.
bool repeats_short_row(const Patch& patch) {
  const auto [rows, pitch, src_pitch] = patch.outer;
  return rows > 1 && src_pitch == 0 && patch.inner.dst_step == patch.size &&
         pitch == patch.inner.extent * patch.size && pitch <= 2 * kCacheLine;
}

// Makes the first row, and copies the others from it. A short one is first doubled until it is
// long.
void repeat_row(const Kernels& kernels, const Transform& transform, const Patch& patch) {
  constexpr int64_t kLongRowBytes = 512;
  const auto [rows, pitch, _] = patch.outer;
  const int64_t bytes = patch.inner.extent * patch.size;
  transform_patch(kernels, transform,
                  row_patch(patch.dst, patch.src, patch.inner, patch.size, false));
  int64_t made = 1;
  for (; pitch == bytes && made * bytes < kLongRowBytes && 4 * made <= rows; made *= 2)
    std::memcpy(patch.dst + made * bytes, patch.dst, static_cast<size_t>(made * bytes));
  const Loop copies{rows / made - 1, made * pitch, 0};
  kernels.copy_rows(
      {patch.dst + copies.dst_step, patch.dst, {made * bytes, 1, 1}, copies, 1, patch.stream});
  if (const int64_t left = rows % made; left > 0)
    std::memcpy(patch.dst + (rows - left) * pitch, patch.dst, static_cast<size_t>(left * bytes));
}

}  // namespace

void copy_patch(const Kernels& kernels, const Patch& patch) {
  const Loop& row = patch.inner;
  const bool transposed = transposes(row, patch.outer);
  if (transposed && needs_packing(patch)) return transpose_packed(kernels, patch);
  if (row.dst_step != patch.size) return portable::copy_strided(patch);
  if (row.src_step == patch.size) return kernels.copy_rows(patch);
  if (row.src_step == 0) return kernels.fill_rows(patch);
  if (transposed && patch.outer.src_step == patch.size) return transpose(kernels, patch);
  kernels.gather_rows(patch);
}

void weave(const Kernels& kernels, const Weave& job) {
  const Patch written{job.dst,
                      nullptr,
                      {std::ssize(job.sources), job.size, 0},
                      {job.length, job.pitch, 0},
                      job.size,
                      job.stream,
                      job.next};
  write_transposed(kernels, written, [&](std::byte* dst, int64_t pitch, bool stream, Offsets next) {
    kernels.weave({dst, pitch, job.sources, job.length, job.size, stream, next});
  });
}

void transform_patch(const Kernels& kernels, const Transform& transform, const Patch& patch) {
  if (repeats_slow_row(patch.inner, patch.outer, transform) || repeats_short_row(patch))
    return repeat_row(kernels, transform, patch);
  transform.is_copy() ? copy_patch(kernels, patch) : transform_packed(kernels, transform, patch);
}

}  // namespace openaclnn::cpu
