#include "cpu/engine/tiling.h"

#include <bit>
#include <cstdlib>

namespace openaclnn::cpu {

size_t next_in_source(std::span<const Loop> loops, int64_t above) {
  size_t best = loops.size();
  for (size_t i = 0; i < loops.size(); ++i) {
    const int64_t step = std::abs(loops[i].src_step);
    if (step > above && (best == loops.size() || step < std::abs(loops[best].src_step))) best = i;
  }
  return best;
}

TileExtents cut_tile(std::span<const Loop> loops, int64_t src_size, int64_t budget) {
  TileExtents tile;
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
      has_long_rows ? 1 : std::min(4 * kCacheLine / src_size, std::max<int64_t>(budget / 16, 1));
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
