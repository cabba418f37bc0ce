// The geometry of tiles: their shape, and the walk through them.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/view.h"
#include "cpu/engine/pass.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {

// One for each loop.
using TileExtents = std::array<int64_t, kMaxRank>;

// Of the loops that move in the source by more than `above`, the one that moves least; or none.
size_t next_in_source(std::span<const Loop> loops, int64_t above);

// A tile of at most `budget` elements. It first takes a few cache lines of the source in one piece,
// and then as much of the destination in one piece as it can. For a transposition that gives a
// square; for the rest, rows.
TileExtents cut_tile(std::span<const Loop> loops, int64_t src_size, int64_t budget);

inline TileExtents whole_extents(std::span<const Loop> loops) {
  TileExtents extents;
  std::ranges::transform(loops, extents.begin(), &Loop::extent);
  return extents;
}

struct Tile {
  std::span<Loop> loops;  // Shorter in the last tile along each.
  Offsets at;
  Offsets next;  // For prefetching: to the tile after it, moved back by what that is short; or 0.
};

// Calls `visit` for each of a share of the tiles, with the first loop varying fastest.
template <class Visit>
void for_each_tile(std::span<const Loop> loops, const TileExtents& tile, Share share, Visit visit) {
  TileExtents counts;
  int64_t tiles = 1;
  for (size_t i = 0; i < loops.size(); ++i) {
    counts[i] = tile[i] == loops[i].extent ? 1 : divide_up(loops[i].extent, tile[i]);
    tiles *= counts[i];
  }
  const int64_t first = share.first_of(tiles);
  const int64_t end = share.end_of(tiles);

  TileExtents corner;
  Offsets at;
  int64_t rest = first;
  for (size_t i = 0; i < loops.size(); ++i) {
    corner[i] = 0;
    if (rest == 0) continue;
    corner[i] = rest % counts[i] * tile[i];
    rest /= counts[i];
    at = at + loops[i].times(corner[i]);
  }
  std::array<Loop, kMaxRank> clipped;
  for (int64_t number = first; number < end; ++number) {
    for (size_t i = 0; i < loops.size(); ++i) {
      clipped[i] = {std::min(tile[i], loops[i].extent - corner[i]), loops[i].dst_step,
                    loops[i].src_step};
    }
    Offsets next;
    Offsets prefetched;
    for (size_t i = 0; i < loops.size(); ++i) {
      const int64_t left = loops[i].extent - corner[i] - tile[i];
      const int64_t move = left > 0 ? tile[i] : -corner[i];
      // What lies beyond a short tile, or the share's last, may be another thread's to write.
      if (left > 0 && number + 1 < end) prefetched = next + loops[i].times(std::min(left, move));
      corner[i] += move;
      next = next + loops[i].times(move);
      if (left > 0) break;
    }
    visit(Tile{{clipped.data(), loops.size()}, at, prefetched});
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

}  // namespace openaclnn::cpu
