#include "cpu/engine/tiling.h"

#include <bit>
#include <cstdlib>

namespace openaclnn::cpu {
namespace {

// Of the loops that move on one side by more than `above`, the one that moves least; or none.
size_t next_on_side(std::span<const Loop> loops, int64_t Loop::* side, int64_t above) {
  size_t best = loops.size();
  for (size_t i = 0; i < loops.size(); ++i) {
    const int64_t step = std::abs(loops[i].*side);
    if (step > above && (best == loops.size() || step < std::abs(loops[best].*side))) best = i;
  }
  return best;
}

}  // namespace

size_t next_in_source(std::span<const Loop> loops, int64_t above) {
  return next_on_side(loops, &Loop::src_step, above);
}

int64_t footprint(std::span<const Loop> loops, int64_t Loop::* side, int64_t size) {
  if (loops[0].*side == 0) return size;  // A whole row shares each element.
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

Extents cut_tile(std::span<const Loop> loops, int64_t src_size, int64_t budget,
                 int64_t source_bytes) {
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
  // Rows that read whole lines already, or only one element each, are best left long.
  const bool has_long_rows = loops[0].extent * src_size >= 2 * kCacheLine &&
                             (loops[0].src_step == 0 || loops[0].src_step == src_size);
  const int64_t source_run =
      has_long_rows ? 1 : std::clamp<int64_t>(source_bytes / src_size, 1, budget);
  int64_t reach = src_size;
  for (size_t i = next_in_source(loops, 0); i < loops.size() && 2 * elements <= source_run;
       i = next_in_source(loops, std::abs(loops[i].src_step))) {
    const int64_t step = std::abs(loops[i].src_step);
    if (step >= reach + kCacheLine) break;  // The run ends at a gap.
    grow(i, source_run);
    reach = step * tile[i];
  }
  for (size_t i = 0; i < loops.size(); ++i) grow(i, budget);
  return tile;
}

}  // namespace openaclnn::cpu
