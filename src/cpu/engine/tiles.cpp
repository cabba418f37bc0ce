#include "cpu/engine/tiles.h"

#include <algorithm>
#include <cstdlib>

#include "cpu/engine/crossing.h"
#include "cpu/engine/patch.h"
#include "cpu/engine/tiling.h"

namespace openaclnn::cpu {
namespace {

// A row of 2, 4, 8 or 16 bytes is better copied as one element.
void widen_elements(Nest& nest, Transform& transform) {
  const Loop inner = nest.loop_array[0];
  const int64_t size = transform.dst_size();
  if (transform.is_copy() && nest.depth > 1 && inner.dst_step == size && inner.src_step == size &&
      is_element_size(inner.extent * size)) {
    std::ranges::copy(nest.loops().subspan(1), nest.loop_array.begin());
    --nest.depth;
    transform = Transform::copy(inner.extent * size);
  }
}

// Whether a row has no gaps on either side, and is long enough for whole vectors.
bool is_plain(const Loop& row, const Transform& transform) {
  return row.dst_step == transform.dst_size() && row.extent * row.dst_step >= kCacheLine &&
         (row.src_step == transform.src_size() || row.src_step == 0);
}

// The traffic of a plain copy that takes about as long as the nest.
int64_t effort_of(const Nest& nest, const Transform& transform) {
  constexpr int64_t kPerRow = 4 * kCacheLine;
  constexpr int64_t kLeastPerElement = 8;
  const std::span loops = nest.loops();
  const Loop row = loops[0];
  const int64_t elements = std::min(nest.elements(), int64_t{1} << 52);
  const int64_t sizes = transform.dst_size() + (row.src_step != 0 ? transform.src_size() : 0);
  if (is_plain(row, transform)) return elements * sizes + elements / row.extent * kPerRow;
  // Gaps go through the caches too, up to a line for each element.
  const size_t nearest = next_in_source(loops, 0);
  const int64_t src_step = nearest < loops.size() ? std::abs(loops[nearest].src_step) : 0;
  const int64_t steps = std::min(row.dst_step, kCacheLine) + std::min(src_step, kCacheLine);
  return elements * std::max({steps, 2 * sizes, kLeastPerElement});
}

TileExtents choose_tile(const Nest& nest, const Transform& transform, const Pass& pass,
                        Share share) {
  const std::span loops = nest.loops();
  const int64_t widest = std::max(transform.dst_size(), transform.src_size());
  // Plain rows use each cache line once, so they are cut only to be shared out.
  const bool in_order = transform.is_copy() && is_plain(loops[0], transform);
  const int64_t bytes =
      in_order ? pass.large_tile_bytes(nest.elements() * widest) : pass.tile_bytes;
  if ((in_order && share.is_whole()) || nest.elements() <= bytes / widest)
    return whole_extents(loops);
  return cut_tile(loops, transform.src_size(), bytes / widest);
}

// The loop that kernels run around the innermost: the one that shares its cache lines in the
// source, or else in the destination. If that gives a kernel too little to do, it is the longest.
size_t choose_outer_loop(std::span<const Loop> loops, const TileExtents& tile) {
  constexpr int64_t kWorthACall = 64;
  const size_t nearest = next_in_source(loops, 0);
  const bool shares_lines =
      nearest > 0 && nearest < loops.size() && std::abs(loops[nearest].src_step) < kCacheLine;
  const size_t best = shares_lines ? nearest : 1;
  if (tile[0] * tile[best] >= kWorthACall) return best;
  return static_cast<size_t>(std::max_element(&tile[1], tile.data() + loops.size()) - tile.data());
}

void run_tiles(Nest& nest, TileExtents tile, const Transform& transform, const Pass& pass,
               Share share) {
  const std::span loops = nest.loops();
  const size_t outer = choose_outer_loop(loops, tile);
  std::rotate(&loops[1], &loops[outer], &loops[outer] + 1);
  std::rotate(&tile[1], &tile[outer], &tile[outer] + 1);

  // With this many copies in a tile, making the first takes little of its time.
  constexpr int64_t kEnoughCopies = 32;
  if (repeats_slow_row(loops[0], loops[1], transform))
    tile[1] = std::max(tile[1], std::min(kEnoughCopies, loops[1].extent));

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
                       transform.dst_size(), pass.stream, current.next});
    });
  });
}

}  // namespace

void run_nest(Nest& nest, Transform transform, const Pass& pass, Share share) {
  widen_elements(nest, transform);
  if (nest.depth == 1 && transform.is_copy()) {
    const Loop row = nest.loop_array[0];
    const auto [first, end] = share.of_row(row.extent);
    if (first == end) return;
    return copy_patch(
        pass.kernels,
        row_patch(nest.dst + first * row.dst_step, nest.src + first * row.src_step,
                  {end - first, row.dst_step, row.src_step}, transform.dst_size(), pass.stream));
  }
  if (nest.depth == 1) nest.loop_array[nest.depth++] = {1, 0, 0};
  const TileExtents tile = choose_tile(nest, transform, pass, share);
  if (transform.is_copy() && try_crossing(nest, tile, transform.dst_size(), pass, share)) return;
  run_tiles(nest, tile, transform, pass, share);
}

void run_nest(Nest& nest, const Transform& transform, const Pass& pass) {
  pass.split(effort_of(nest, transform), [&](Share share) {
    Nest own = nest;
    run_nest(own, transform, pass, share);
  });
}

}  // namespace openaclnn::cpu
