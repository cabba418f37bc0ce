#include "cpu/engine/tiles.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cpu/engine/crossing.h"
#include "cpu/engine/part.h"
#include "cpu/engine/partner.h"
#include "cpu/engine/patch.h"
#include "cpu/engine/regroup.h"
#include "cpu/engine/repeat.h"
#include "cpu/engine/table.h"
#include "cpu/engine/tiling.h"
#include "cpu/kernels/crowding.h"

namespace openaclnn::cpu {
namespace {

// A row of 2, 4, 8 or 16 bytes is better copied as one element.
void widen_elements(Nest& nest, Transform& transform) {
  const Loop inner = nest.loop_array[0];
  const int64_t size = transform.dst_size();
  const int64_t bytes = inner.extent * size;
  if (transform.is_copy() && nest.depth > 1 && inner.dst_step == size && inner.src_step == size &&
      bytes <= 16 && std::has_single_bit(static_cast<uint64_t>(bytes))) {
    std::ranges::copy(nest.loops().subspan(1), nest.loop_array.begin());
    --nest.depth;
    transform = Transform::copy(bytes);
  }
}

// Whether the rows have no gaps on either side, and are long enough for whole vectors.
bool has_plain_rows(const Nest& nest, const Transform& transform) {
  const Loop row = nest.loop_array[0];
  return row.dst_step == transform.dst_size() && row.extent * row.dst_step >= kCacheLine &&
         (row.src_step == transform.src_size() || row.src_step == 0);
}

// Whether the nest copies between rows of less than a cache line, or between those and planes.
bool copies_pixels(std::span<const Loop> loops, const Transform& transform) {
  const int64_t size = transform.src_size();
  return transform.is_copy() && loops.size() == 2 && has_short_side(loops[0], loops[1], size) &&
         (loops[0].src_step == size || loops[1].src_step == size);
}

// Whether the nest copies into rows with gaps, and reads in the order that it writes.
bool spreads_in_order(std::span<const Loop> loops, const Transform& transform) {
  return transform.is_copy() && loops[0].dst_step > transform.dst_size() &&
         (loops[0].src_step == 0 || next_in_source(loops, 0) == 0);
}

// Whether both sides are a few long runs at any time, which the processor follows by itself.
bool moves_in_runs(const Nest& nest, const Transform& transform) {
  const Loop row = nest.loop_array[0];
  return (has_plain_rows(nest, transform) && row.extent * row.dst_step >= kPrefetchedBytes) ||
         copies_pixels(nest.loops(), transform);
}

// Where a transposition streams crowded rows one by one, a tile has few and long ones.
int64_t source_run_of(std::span<const Loop> loops, const Transform& transform, const Pass& pass) {
  const int64_t usual = thresholds().tile_source_run;
  if (!pass.stream || !transform.is_copy()) return usual;
  const int64_t size = transform.src_size();
  const bool crowded = std::ranges::any_of(loops.subspan(1), [size](const Loop& loop) {
    return loop.src_step == size && loop.extent >= kMoreThanASetHolds &&
           are_best_streamed_whole(loop.extent, loop.dst_step);
  });
  return crowded ? std::max(kCacheLine, kMoreThanASetHolds * size) : usual;
}

Extents choose_tile(const Nest& nest, const Transform& transform, const Pass& pass, Share share) {
  const std::span loops = nest.loops();
  const int64_t widest = std::max(transform.dst_size(), transform.src_size());
  const bool by_rows = !pass.distant && has_plain_rows(nest, transform) &&
                       (transform.is_copy() || needs_no_packing(loops[0], transform));
  if (by_rows && share.is_whole()) return whole_extents(loops);
  const bool in_order =
      by_rows || (!pass.distant && !pass.stream &&
                  (copies_pixels(loops, transform) || spreads_in_order(loops, transform)));
  const int64_t tile_bytes =
      in_order ? pass.large_tile_bytes(nest.elements() * widest) : pass.tile_bytes;
  if (nest.elements() <= tile_bytes / widest / 2) return whole_extents(loops);
  // Gaps count for half, as tiles that are too small cost more.
  const int64_t sparsest = std::max(footprint(loops, &Loop::dst_step, transform.dst_size()),
                                    footprint(loops, &Loop::src_step, transform.src_size()));
  return cut_tile(loops, transform.src_size(),
                  std::max<int64_t>(tile_bytes / std::max(widest, sparsest / 2), 1),
                  source_run_of(loops, transform, pass));
}

// The traffic of a plain copy that takes about as long as the nest.
int64_t effort_of(const Nest& nest, const Transform& transform) {
  constexpr int64_t kLeastPerElement = 8;
  constexpr int64_t kPerRow = 4 * kCacheLine;
  const std::span loops = nest.loops();
  const int64_t elements = nest.elements();
  const Loop row = loops[0];
  const int64_t dst_size = transform.dst_size();
  const int64_t src_size = row.src_step != 0 ? transform.src_size() : 0;
  if (has_plain_rows(nest, transform)) {
    return elements * (dst_size + src_size) + elements / row.extent * kPerRow;
  }
  const int64_t cached =
      footprint(loops, &Loop::dst_step, dst_size) + footprint(loops, &Loop::src_step, src_size);
  return std::min(elements, int64_t{1} << 52) *
         std::max({cached, 2 * (dst_size + src_size), kLeastPerElement});
}

// Takes the loops that tiles hold whole into a table. False, with nothing done, if they are
// too short.
[[gnu::noinline]] bool try_by_table(Nest nest, Extents tile, const Transform& transform,
                                    Share share) {
  constexpr int64_t kWorthATable = 24;
  OffsetTable table(transform);
  size_t left = 0;
  for (size_t i = 0; i < nest.depth; ++i) {
    if (tile[i] == nest.loop_array[i].extent && table.try_add(nest.loop_array[i])) continue;
    tile[left] = tile[i];
    nest.loop_array[left++] = nest.loop_array[i];
  }
  if (table.size() < kWorthATable) return false;
  nest.depth = left;
  for_each_tile(nest.loops(), tile, share, [&](const Tile& current) {
    for_each_position(current.loops, current.at,
                      [&](Offsets at) { table.run(nest.dst + at.dst, nest.src + at.src); });
  });
  return true;
}

// Whether `outer` moves through the source in smaller steps than the rows of the destination do.
bool transposes(const Loop& row, const Loop& outer) {
  return outer.src_step != 0 && std::abs(outer.src_step) < std::abs(row.src_step);
}

// If a transposition has long rows that all start at the same place in a cache line, the elements
// before the next line. With those done apart, the other tiles write whole lines. Crowded rows go
// through a buffer unless they are streamed, and would only be visited twice.
int64_t ragged_start(Nest& nest, int64_t size, bool stream) {
  constexpr int64_t kLongRowBytes = 8 * kCacheLine;
  const Loop row = nest.loop_array[0];
  const int64_t gap = gap_to(nest.dst, kCacheLine);
  const auto outer = nest.loops().subspan(1);
  const auto is_suitable = [stream](const Loop& loop) {
    return loop.dst_step % kCacheLine == 0 && (stream || !are_crowded(loop.extent, loop.dst_step));
  };
  const bool worthwhile =
      gap > 0 && row.dst_step == size && row.extent * size >= kLongRowBytes && gap % size == 0 &&
      std::ranges::all_of(outer, is_suitable) &&
      std::ranges::any_of(outer, [&](const Loop& loop) { return transposes(row, loop); });
  return worthwhile ? gap / size : 0;
}

void run_tiles(Nest& nest, const Transform& transform, const Pass& pass, Share share) {
  if (nest.depth == 1) {
    const Loop row = nest.loop_array[0];
    if (transform.is_copy()) {
      const auto [first, end] = share.of_row(row.extent);
      if (first == end) return;
      return copy_patch(
          pass.kernels,
          row_patch(nest.dst + first * row.dst_step, nest.src + first * row.src_step,
                    {end - first, row.dst_step, row.src_step}, transform.dst_size(), pass.stream));
    }
    nest.loop_array[nest.depth++] = {1, 0, 0};
  }

  const std::span loops = nest.loops();
  Extents tile = choose_tile(nest, transform, pass, share);
  if (loops.size() > 2 && try_crossing(nest, tile, transform, pass, share)) return;
  const auto [partner, is_small] =
      loops.size() > 2 ? choose_partner(loops, tile, transform) : Partner{1, false};
  if (loops.size() > 2 && try_regrouping(nest, tile, partner, transform, pass, share)) return;
  if (is_small && try_by_table(nest, tile, transform, share)) return;
  std::rotate(&loops[1], &loops[partner], &loops[partner] + 1);
  std::rotate(&tile[1], &tile[partner], &tile[partner] + 1);

  // The tiles of a transposition follow each other along the source: reads need prefetching,
  // while writes can wait in buffers. But threads must not share short rows of the destination.
  constexpr int64_t kShortRowBytes = 2048;
  const bool along_source =
      loops[0].extent * loops[0].dst_step > kShortRowBytes && transposes(loops[0], loops[1]);
  if (along_source) {
    std::swap(loops[0], loops[1]);
    std::swap(tile[0], tile[1]);
  }

  for_each_tile(loops, tile, share, [&](const Tile& current) {
    const std::span clipped = current.loops;
    if (along_source) std::swap(clipped[0], clipped[1]);
    for_each_position(clipped.subspan(2), current.at, [&](Offsets at) {
      transform_patch(pass.kernels, transform,
                      {nest.dst + at.dst, nest.src + at.src, clipped[0], clipped[1],
                       transform.dst_size(), pass.stream, current.next, pass.distant});
    });
  });
}

}  // namespace

void run_nest(Nest& nest, Transform transform, const Pass& pass, Share share) {
  widen_elements(nest, transform);
  if (pass.stream != pass.streams_runs && moves_in_runs(nest, transform))
    return run_nest(nest, transform, pass.for_runs(), share);
  if (!share.is_whole()) {  // Small calls do without estimating the effort.
    const Part part =
        Part::take(nest.loops(), transform.src_size(), effort_of(nest, transform), share);
    if (part.is_empty) return;
    nest.dst += part.at.dst;
    nest.src += part.at.src;
    share = part.of_tiles;
  }
  if (try_repeating(nest, transform, pass, share)) return;
  if (const int64_t peeled = ragged_start(nest, transform.dst_size(), pass.stream); peeled > 0) {
    Nest head = nest;
    head.loop_array[0].extent = peeled;
    run_tiles(head, transform, pass, share);
    Loop& row = nest.loop_array[0];
    row.extent -= peeled;
    nest.dst += peeled * row.dst_step;
    nest.src += peeled * row.src_step;
  }
  run_tiles(nest, transform, pass, share);
}

void run_nest(Nest& nest, const Transform& transform, const Pass& pass) {
  const bool surely_small =
      nest.elements() < (int64_t{1} << 32) && !pass.is_parallel(nest.elements() * 2 * kCacheLine);
  const int64_t effort = surely_small ? 0 : effort_of(nest, transform);
  if (!pass.is_parallel(effort)) return run_nest(nest, transform, pass, Share{});
  pass.split(effort, [&](Share share) {
    Nest own = nest;
    run_nest(own, transform, pass, share);
  });
}

}  // namespace openaclnn::cpu
