#include "cpu/engine/tiles.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cpu/engine/patch.h"

namespace openaclnn::cpu {
namespace {

using Extents = std::array<int64_t, kMaxRank>;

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

// Of the loops that move in the source by more than `above`, the one that moves least; or none.
size_t next_in_source(std::span<const Loop> loops, int64_t above) {
  size_t best = loops.size();
  for (size_t i = 0; i < loops.size(); ++i) {
    const int64_t step = std::abs(loops[i].src_step);
    if (step > above && (best == loops.size() || step < std::abs(loops[best].src_step))) best = i;
  }
  return best;
}

// A tile first takes whole cache lines of the source, and then as much of the destination in one
// piece as the budget allows. For a transposition that gives a square; for the rest, rows.
Extents choose_tile(std::span<const Loop> loops, int64_t src_size, int64_t budget) {
  Extents tile;
  std::fill_n(tile.begin(), loops.size(), 1);
  int64_t elements = 1;
  const auto grow = [&](size_t i, int64_t limit) {
    const int64_t others = elements / tile[i];
    int64_t extent = limit / others;
    // Powers of two keep later tiles as aligned as the first.
    if (extent < loops[i].extent)
      extent = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(extent)));
    tile[i] = std::clamp(extent, tile[i], loops[i].extent);
    elements = others * tile[i];
  };
  const int64_t source_run =
      std::clamp<int64_t>(thresholds().tile_source_run / src_size, 1, budget);
  for (size_t i = next_in_source(loops, 0); i < loops.size() && 2 * elements <= source_run;
       i = next_in_source(loops, std::abs(loops[i].src_step))) {
    grow(i, source_run);
  }
  for (size_t i = 0; i < loops.size(); ++i) grow(i, budget);
  return tile;
}

// The loop that kernels run around the innermost one.
size_t choose_partner(std::span<const Loop> loops, const Extents& tile) {
  constexpr int64_t kWorthACall = 64;
  const size_t nearest = next_in_source(loops, 0);
  const size_t partner = nearest > 0 && nearest < loops.size() ? nearest : 1;
  if (tile[0] * tile[partner] >= kWorthACall) return partner;
  return static_cast<size_t>(std::max_element(tile.data() + 1, tile.data() + loops.size()) -
                             tile.data());
}

class TileRunner {
 public:
  TileRunner(const Transform& transform, const Pass& pass) : transform_(transform), pass_(pass) {}

  // At least two loops.
  void run(std::byte* dst, const std::byte* src, std::span<const Loop> loops) const {
    if (loops.size() == 2) {
      return transform_patch(pass_.kernels, transform_,
                             {dst, src, loops[0], loops[1], transform_.dst_size(), pass_.stream});
    }
    const Loop outermost = loops.back();
    for (int64_t i = 0; i < outermost.extent; ++i) {
      run(dst + i * outermost.dst_step, src + i * outermost.src_step,
          loops.first(loops.size() - 1));
    }
  }

 private:
  const Transform& transform_;
  const Pass& pass_;
};

}  // namespace

void run_nest(Nest& nest, Transform transform, const Pass& pass, Share share) {
  widen_elements(nest, transform);
  int64_t tile_bytes = pass.tile_bytes;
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
    // Spreading results is slow, and the next reads go on meanwhile only if it comes in small
    // turns.
    if (row.dst_step != transform.dst_size()) tile_bytes /= 16;
    nest.loop_array[nest.depth++] = {1, 0, 0};
  }

  const std::span loops = nest.loops();
  const int64_t widest = std::max(transform.src_size(), transform.dst_size());
  Extents tile =
      choose_tile(loops, transform.src_size(), std::max<int64_t>(tile_bytes / widest, 1));
  const size_t partner = choose_partner(loops, tile);
  std::rotate(&loops[1], &loops[partner], &loops[partner] + 1);
  std::rotate(&tile[1], &tile[partner], &tile[partner] + 1);

  // The tiles of a transposition follow each other along the source: reads need prefetching,
  // while writes can wait in buffers.
  const bool along_source =
      loops[1].src_step != 0 && std::abs(loops[1].src_step) < std::abs(loops[0].src_step);
  if (along_source) {
    std::swap(loops[0], loops[1]);
    std::swap(tile[0], tile[1]);
  }

  const auto tiles_along = [&](size_t i) { return (loops[i].extent + tile[i] - 1) / tile[i]; };
  int64_t tiles = 1;
  for (size_t i = 0; i < loops.size(); ++i) tiles *= tiles_along(i);
  const int64_t first = share.first_of(tiles);
  const int64_t end = share.end_of(tiles);

  Extents corner;
  int64_t rest = first;
  for (size_t i = 0; i < loops.size(); ++i) {
    corner[i] = rest % tiles_along(i) * tile[i];
    rest /= tiles_along(i);
  }
  const TileRunner runner(transform, pass);
  std::array<Loop, kMaxRank> clipped;
  for (int64_t number = first; number < end; ++number) {
    std::byte* dst = nest.dst;
    const std::byte* src = nest.src;
    for (size_t i = 0; i < loops.size(); ++i) {
      clipped[i] = {std::min(tile[i], loops[i].extent - corner[i]), loops[i].dst_step,
                    loops[i].src_step};
      dst += corner[i] * loops[i].dst_step;
      src += corner[i] * loops[i].src_step;
    }
    if (along_source) std::swap(clipped[0], clipped[1]);
    runner.run(dst, src, {clipped.data(), loops.size()});
    for (size_t i = 0; i < loops.size() && (corner[i] += tile[i]) >= loops[i].extent; ++i)
      corner[i] = 0;
  }
}

}  // namespace openaclnn::cpu
