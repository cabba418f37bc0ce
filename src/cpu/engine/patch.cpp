#include "cpu/engine/patch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "cpu/engine/thresholds.h"
#include "cpu/kernels/crowding.h"
#include "cpu/kernels/row_walk.h"

namespace openaclnn::cpu {
namespace {

// Shorter rows are packed together before a transform, which would otherwise mostly run its
// remainder code.
constexpr int64_t kLongRow = 48;

// Streaming needs whole lines. Rows that have none but follow each other can be put together first;
// up to four channels have kernels that do so by themselves.
bool needs_staging(const std::byte* dst, int64_t pitch, int64_t count, int64_t size) {
  if (pitch != count * size) return false;
  return !is_lane_size(size) || (count > 4 && !writes_whole_lines(dst, pitch, pitch));
}

// Lets `write` fill a buffer, and copies that to `rows`, which have no source yet.
template <class Write>
[[gnu::noinline]] void write_staged(const Kernels& kernels, Patch rows, Write write) {
  alignas(kCacheLine) std::byte staged[kMaxTileBytes];
  write(staged);
  rows.src = staged;
  kernels.copy_rows(rows);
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

// Does `job`, which has `count` sources, by `write(dst, pitch, stream, next)` or in a better way.
template <class Source, class Write>
void write_transposed(const Kernels& kernels, const Weave& job, int64_t count, Source source,
                      Write write) {
  const int64_t row_bytes = count * job.size;
  const int64_t bytes = job.length * row_bytes;
  const auto stage = [&](std::byte* staged) {
    write(staged, row_bytes, false, Offsets{0, job.next.src});
  };
  if (job.stream && needs_staging(job.dst, job.pitch, count, job.size)) {
    if (try_rotated(kernels, job, source)) return;
    prefetch<1>(job.dst, bytes - 1);  // The last line is written in part, and so must be read.
    return write_staged(kernels, row_patch(job.dst, nullptr, {bytes, 1, 1}, 1, true), stage);
  }
  // The kernels write a little of each row in turn, and crowded rows would be evicted in between.
  const bool by_rows = job.stream ? are_best_streamed_whole(job.length, job.pitch) &&
                                        row_bytes >= kMinStreamedBytes &&
                                        writes_whole_lines(job.dst, job.pitch, row_bytes)
                                  : are_crowded(job.length, job.pitch);
  if (by_rows && is_lane_size(job.size) && bytes <= kMaxTileBytes) {
    return write_staged(
        kernels,
        {job.dst, nullptr, {row_bytes, 1, 1}, {job.length, job.pitch, row_bytes}, 1, job.stream},
        stage);
  }
  write(job.dst, job.pitch, job.stream, job.next);
}

void transpose(const Kernels& kernels, const Patch& patch) {
  const Loop rows = patch.outer;
  write_transposed(
      kernels, {patch.dst, rows.dst_step, {}, rows.extent, patch.size, patch.stream, patch.next},
      patch.inner.extent, [&](int64_t k) { return patch.src + k * patch.inner.src_step; },
      [&](std::byte* dst, int64_t pitch, bool stream, Offsets next) {
        kernels.transpose({dst,
                           patch.src,
                           patch.inner,
                           {rows.extent, pitch, rows.src_step},
                           patch.size,
                           stream,
                           next,
                           patch.distant});
      });
}

// Whether this would be a transposition but for columns that are reversed, or have gaps that the
// kernels can close. The extra step pays by prefetching, or for narrow elements. Those may be wider
// if they are reversed, which takes less work.
bool has_indirect_columns(const Patch& patch, int64_t size) {
  const int64_t step = patch.outer.src_step;
  const bool is_worth_packing =
      step == -size ? size <= 4 || patch.distant
                    : (size <= 2 || patch.distant) && step > size && step <= 4 * size;
  return is_worth_packing && patch.outer.extent * size > kCacheLine &&
         std::abs(patch.inner.src_step) > std::abs(step);
}

// Whether the columns of a transposition lie a large power of two apart. Those that one vector
// takes then push each other's lines out of the first-level cache, and each line is read again for
// every 16 bytes. For narrow elements that costs more than packing them first.
bool has_crowded_columns(const Kernels& kernels, const Patch& patch) {
  if (patch.size > 2 || has_short_side(patch.inner, patch.outer, patch.size)) return false;
  const int64_t way = machine().cache_way_bytes;
  const int64_t sets = way >> std::countr_zero(static_cast<uint64_t>(patch.inner.src_step | way));
  return kernels.vector_bytes / patch.size >= kMoreThanASetHolds * sets;
}

// Copies the source of `patch` to `buffer`, with one of its loops as `rows`, and makes that the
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
                       {0, patch.next.src},
                       patch.distant});
  patch.src = buffer;
  patch.next.src = 0;
  along.src_step = size;
  across.src_step = pitch;
}

[[gnu::noinline]] void transpose_packed(const Kernels& kernels, Patch patch) {
  alignas(kCacheLine) std::byte packed[kMaxTileBytes];
  pack_source(kernels, patch, patch.size, &Patch::outer, packed);
  transpose(kernels, patch);
}

// Whether a transposition of narrow elements into rows with gaps is better done in two steps: if
// masked stores can then write many at once, or if its columns would evict each other.
bool is_worth_transposing_first(const Kernels& kernels, const Patch& patch) {
  constexpr int64_t kLongestMaskedStep = 8;
  const Loop& row = patch.inner;
  if (patch.size > 2 || patch.outer.src_step != patch.size ||
      std::abs(row.src_step) <= 4 * patch.size || has_short_side(row, patch.outer, patch.size) ||
      row.extent * patch.outer.extent * patch.size > kMaxTileBytes)
    return false;
  return (kernels.has_masked_stores && row.dst_step <= kLongestMaskedStep) ||
         are_crowded(row.extent, row.src_step);
}

[[gnu::noinline]] void spread_transposed(const Kernels& kernels, Patch patch) {
  alignas(kCacheLine) std::byte packed[kMaxTileBytes];
  pack_source(kernels, patch, patch.size, &Patch::inner, packed);
  kernels.spread_rows(patch);
}

void transpose_crowded(const Kernels& kernels, const Patch& patch) {
  for (int64_t k = 0; patch.distant && k < patch.inner.extent; ++k) {
    for (int64_t at = 0; at < patch.outer.extent * patch.size; at += kCacheLine)
      prefetch<2>(patch.src, patch.next.src + k * patch.inner.src_step + at + kCacheLine - 1);
  }
  transpose_packed(kernels, patch);
}

// Whether the rows are short, without gaps, and not to be streamed, alone or once they are packed.
bool has_short_plain_rows(const Patch& patch) {
  constexpr int64_t kShortRowBytes = 1024;
  const int64_t bytes = patch.inner.extent * patch.size;
  const bool streamed =
      patch.stream && (bytes >= kMinStreamedBytes || bytes == patch.outer.dst_step);
  return patch.inner.dst_step == patch.size && patch.inner.src_step == patch.size &&
         bytes <= kShortRowBytes && !streamed;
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
  const bool packs_source = !long_rows || patch.inner.src_step != src_size;
  const bool dense_result = patch.outer.dst_step == columns * patch.size;
  const bool packs_result = !(long_rows || dense_result) || patch.inner.dst_step != patch.size;

  // The buffer for the result is still free.
  if (has_indirect_columns(patch, src_size))
    pack_source(kernels, patch, src_size, &Patch::outer, packed_result);
  if (packs_source) pack_source(kernels, patch, src_size, &Patch::inner, packed_source);
  std::byte* const dst = packs_result ? packed_result : patch.dst;
  const int64_t pitch = packs_result ? columns * patch.size : patch.outer.dst_step;
  const bool stream = patch.stream && !packs_result;
  if (pitch == columns * patch.size && patch.outer.src_step == columns * src_size) {
    transform.apply(dst, patch.src, rows * columns, stream);
  } else {
    Patch rowwise = patch;
    rowwise.dst = dst;
    rowwise.outer.dst_step = pitch;
    RowWalk(rowwise, packs_result ? 0 : columns * patch.size, packs_source ? 0 : columns * src_size)
        .run([&](std::byte* to, const std::byte* from) {
          transform.apply(to, from, columns, stream);
        });
  }
  if (packs_result) {
    patch.src = packed_result;
    patch.inner.src_step = patch.size;
    patch.outer.src_step = pitch;
    copy_patch(kernels, patch);
  }
}

// A short row that is repeated with no gaps, as a colour is over an image, is written until it
// makes a long one, which is then copied. False, with nothing written, for any other patch.
bool try_repeat_short_row(const Kernels& kernels, const Transform& transform, const Patch& patch) {
  constexpr int64_t kLongRowBytes = 512;
  constexpr int64_t kWorthCopying = 4;
  const int64_t pitch = patch.outer.dst_step;
  if (patch.outer.src_step != 0 || patch.inner.dst_step != patch.size ||
      pitch != patch.inner.extent * patch.size || pitch > 2 * kCacheLine)
    return false;
  Patch first{patch.dst, patch.src, patch.inner, patch.outer, patch.size};
  first.outer.extent = std::bit_ceil(static_cast<uint32_t>(kLongRowBytes / pitch));
  const int64_t copies = patch.outer.extent / first.outer.extent - 1;
  if (copies < kWorthCopying) return false;
  transform_patch(kernels, transform, first);
  const int64_t bytes = first.outer.extent * pitch;
  kernels.copy_rows(
      {patch.dst + bytes, patch.dst, {bytes, 1, 1}, {copies, bytes, 0}, 1, patch.stream});
  const int64_t done = (copies + 1) * bytes;
  std::memcpy(patch.dst + done, patch.dst, static_cast<size_t>(patch.outer.extent * pitch - done));
  return true;
}

}  // namespace

void weave(const Kernels& kernels, const Weave& job) {
  write_transposed(
      kernels, job, std::ssize(job.sources),
      [&](int64_t k) { return job.sources[static_cast<size_t>(k)]; },
      [&](std::byte* dst, int64_t pitch, bool stream, Offsets next) {
        kernels.weave({dst, pitch, job.sources, job.length, job.size, stream, next});
      });
}

void copy_patch(const Kernels& kernels, const Patch& patch) {
  const Loop& inner = patch.inner;
  if (inner.dst_step != patch.size)
    return is_worth_transposing_first(kernels, patch) ? spread_transposed(kernels, patch)
                                                      : kernels.spread_rows(patch);
  if (inner.src_step == patch.size) return kernels.copy_rows(patch);
  if (inner.src_step == 0) return kernels.fill_rows(patch);
  const bool transposed = patch.outer.src_step == patch.size && patch.outer.extent > 1;
  if (transposed && has_crowded_columns(kernels, patch)) return transpose_crowded(kernels, patch);
  if (transposed) return transpose(kernels, patch);
  if (has_indirect_columns(patch, patch.size)) return transpose_packed(kernels, patch);
  kernels.gather_rows(patch);
}

bool needs_no_packing(const Loop& row, const Transform& transform) {
  return row.extent >= kLongRow && row.dst_step == transform.dst_size() &&
         row.src_step == transform.src_size();
}

void transform_patch(const Kernels& kernels, const Transform& transform, const Patch& patch) {
  if (try_repeat_short_row(kernels, transform, patch)) return;
  if (transform.is_copy()) return copy_patch(kernels, patch);
  if (patch.inner.dst_step != patch.size && transform.try_apply_strided(patch)) return;
  if (has_short_plain_rows(patch) && transform.try_apply_to_short_rows(kernels, patch)) return;
  transform_packed(kernels, transform, patch);
}

}  // namespace openaclnn::cpu
