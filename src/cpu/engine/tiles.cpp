#include "cpu/engine/tiles.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cpu/engine/patch.h"
#include "cpu/engine/table.h"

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

// Of the loops that move on one side by more than `above`, the one that moves least; or none.
size_t next_on_side(std::span<const Loop> loops, int64_t Loop::* side, int64_t above) {
  size_t best = loops.size();
  for (size_t i = 0; i < loops.size(); ++i) {
    const int64_t step = std::abs(loops[i].*side);
    if (step > above && (best == loops.size() || step < std::abs(loops[best].*side))) best = i;
  }
  return best;
}

size_t next_in_source(std::span<const Loop> loops, int64_t above) {
  return next_on_side(loops, &Loop::src_step, above);
}

// About how much of the cache an element takes on one side, with its share of the gaps.
int64_t footprint(std::span<const Loop> loops, int64_t Loop::* side, int64_t size) {
  int64_t covered = size;
  int64_t elements = 1;
  for (int64_t step = 0; covered < kCacheLine;) {
    const size_t i = next_on_side(loops, side, step);
    if (i == loops.size()) break;
    step = std::abs(loops[i].*side);
    if (step >= kCacheLine) return kCacheLine / elements;
    covered = step * loops[i].extent;
    elements *= loops[i].extent;
  }
  return covered / elements;
}

// The most elements in a tile. Gaps count for half, as tiles that are too small cost more.
int64_t tile_budget(std::span<const Loop> loops, const Transform& transform, int64_t tile_bytes) {
  const int64_t widest = std::max({transform.dst_size(), transform.src_size(),
                                   footprint(loops, &Loop::dst_step, transform.dst_size()) / 2,
                                   footprint(loops, &Loop::src_step, transform.src_size()) / 2});
  return std::max<int64_t>(tile_bytes / widest, 1);
}

// The traffic of a plain copy that takes about as long as the nest.
int64_t effort_of(const Nest& nest, const Transform& transform) {
  constexpr int64_t kLeastPerElement = 8;
  const std::span loops = nest.loops();
  int64_t elements = 1;
  for (const Loop& loop : loops) elements *= loop.extent;
  const Loop row = loops[0];
  const int64_t dst_size = transform.dst_size();
  const int64_t src_size = row.src_step != 0 ? transform.src_size() : 0;
  if (row.dst_step == dst_size && row.src_step == src_size && row.extent * dst_size >= kCacheLine) {
    return elements * (dst_size + src_size);
  }
  const int64_t cached =
      footprint(loops, &Loop::dst_step, dst_size) + footprint(loops, &Loop::src_step, src_size);
  return std::min(elements, int64_t{1} << 52) *
         std::max({cached, 2 * (dst_size + src_size), kLeastPerElement});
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

// Calls `visit(at, clipped, next)` for a share of the tiles, with the first loop varying fastest.
template <class Visit>
void for_each_tile(std::span<const Loop> loops, const Extents& tile, Share share, Visit visit) {
  Extents counts;
  int64_t tiles = 1;
  for (size_t i = 0; i < loops.size(); ++i) {
    counts[i] = tile[i] == loops[i].extent ? 1 : (loops[i].extent + tile[i] - 1) / tile[i];
    tiles *= counts[i];
  }
  const int64_t first = share.first_of(tiles);
  const int64_t end = share.end_of(tiles);

  Extents corner;
  Offsets at;
  for (int64_t rest = first; const Loop& loop : loops) {
    const auto i = static_cast<size_t>(&loop - loops.data());
    corner[i] = 0;
    if (rest == 0) continue;
    corner[i] = rest % counts[i] * tile[i];
    rest /= counts[i];
    at = at + loop.times(corner[i]);
  }
  std::array<Loop, kMaxRank> clipped;
  for (int64_t number = first; number < end; ++number) {
    for (size_t i = 0; i < loops.size(); ++i) {
      clipped[i] = {std::min(tile[i], loops[i].extent - corner[i]), loops[i].dst_step,
                    loops[i].src_step};
    }
    Offsets next;
    for (size_t i = 0; i < loops.size(); ++i) {
      const int64_t move = corner[i] + tile[i] < loops[i].extent ? tile[i] : -corner[i];
      corner[i] += move;
      next = next + loops[i].times(move);
      if (move > 0) break;
    }
    // What follows the last tile may be another thread's to write.
    visit(at, std::span(clipped.data(), loops.size()), number + 1 < end ? next : Offsets{});
    at = at + next;
  }
}

// Calls `visit` with each position of the loops.
template <class Visit>
void for_each_position(std::span<const Loop> loops, Offsets at, const Visit& visit) {
  if (loops.empty()) return visit(at);
  const Loop outermost = loops.back();
  for (int64_t i = 0; i < outermost.extent; ++i) {
    const Offsets position = at + outermost.times(i);
    loops.size() == 1 ? visit(position)
                      : for_each_position(loops.first(loops.size() - 1), position, visit);
  }
}

// Whether the kernel for the two innermost loops would have too little to do.
bool is_small_patch(std::span<const Loop> loops, const Extents& tile, size_t partner,
                    const Transform& transform) {
  const bool has_rows =
      loops[0].dst_step == transform.dst_size() && loops[0].src_step == transform.src_size();
  return tile[0] * tile[partner] < (has_rows ? 64 : 256);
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
  for_each_tile(nest.loops(), tile, share, [&](Offsets corner, std::span<Loop> loops, Offsets) {
    for_each_position(loops, corner,
                      [&](Offsets at) { table.run(nest.dst + at.dst, nest.src + at.src); });
  });
  return true;
}

// If a transposition has long rows that all start at the same place in a cache line, the elements
// before the next line. With those done apart, the other tiles write whole lines.
int64_t ragged_start(Nest& nest, int64_t size) {
  constexpr int64_t kLongRow = 8 * kCacheLine;
  const Loop row = nest.loop_array[0];
  const auto gap = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(nest.dst) % kCacheLine);
  const auto outer = nest.loops().subspan(1);
  const bool worthwhile =
      gap > 0 && row.dst_step == size && row.extent * size >= kLongRow && gap % size == 0 &&
      std::ranges::all_of(outer,
                          [](const Loop& loop) { return loop.dst_step % kCacheLine == 0; }) &&
      std::ranges::any_of(outer, [&](const Loop& loop) {
        return loop.src_step != 0 && std::abs(loop.src_step) < std::abs(row.src_step);
      });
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
  Extents tile =
      choose_tile(loops, transform.src_size(), tile_budget(loops, transform, pass.tile_bytes));
  const size_t partner = choose_partner(loops, tile);
  if (loops.size() > 2 && is_small_patch(loops, tile, partner, transform) &&
      try_by_table(nest, tile, transform, share))
    return;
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

  for_each_tile(loops, tile, share, [&](Offsets corner, std::span<Loop> clipped, Offsets next) {
    if (along_source) std::swap(clipped[0], clipped[1]);
    for_each_position(clipped.subspan(2), corner, [&](Offsets at) {
      transform_patch(pass.kernels, transform,
                      {nest.dst + at.dst, nest.src + at.src, clipped[0], clipped[1],
                       transform.dst_size(), pass.stream, next});
    });
  });
}

}  // namespace

void run_nest(Nest& nest, Transform transform, const Pass& pass, Share share) {
  widen_elements(nest, transform);
  if (const int64_t peeled = ragged_start(nest, transform.dst_size()); peeled > 0) {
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
  const int64_t effort = effort_of(nest, transform);
  if (!pass.is_parallel(effort)) return run_nest(nest, transform, pass, Share{});
  pass.split(effort, [&](Share share) {
    Nest own = nest;
    run_nest(own, transform, pass, share);
  });
}

}  // namespace openaclnn::cpu
