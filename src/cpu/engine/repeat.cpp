#include "cpu/engine/repeat.h"

#include <algorithm>

#include "cpu/engine/tiles.h"
#include "cpu/engine/tiling.h"

namespace openaclnn::cpu {
namespace {

// Shorter rows are not much faster to copy than to gather.
constexpr int64_t kWorthCopyingBytes = 32;
// In elements that need not be gathered.
constexpr int64_t kWorthPlanning = 2048;
// With this many copies in a tile, gathering takes little of its time.
constexpr int64_t kEnoughCopies = 32;

// The longest loop that stays on the same source, or else 0.
size_t find_broadcast(std::span<const Loop> loops) {
  size_t found = 0;
  for (size_t i = 1; i < loops.size(); ++i) {
    if (loops[i].src_step == 0 && (found == 0 || loops[i].extent > loops[found].extent)) found = i;
  }
  return found;
}

// Whether the loops start with a run of the destination that is worth copying, and is no run or
// single element of the source.
bool gathers_a_run(std::span<const Loop> loops, const Transform& transform) {
  int64_t bytes = transform.dst_size();
  size_t depth = 0;
  for (; depth < loops.size() && bytes < kWorthCopyingBytes; ++depth) {
    if (loops[depth].dst_step != bytes) return false;
    bytes *= loops[depth].extent;
  }
  const int64_t step = loops[0].src_step;
  return bytes >= kWorthCopyingBytes && (depth > 1 || (step != 0 && step != transform.src_size()));
}

Extents cut_repeated_tile(Nest nest, size_t broadcast, const Transform& transform,
                          const Pass& pass) {
  const int64_t copies = std::exchange(nest.loop_array[broadcast].extent, 1);
  const int64_t budget = pass.tile_bytes / std::max(transform.dst_size(), transform.src_size());
  Extents tile = cut_tile(nest.loops(), transform.src_size(), budget);
  tile[broadcast] = std::min(copies, std::max(kEnoughCopies, 4 * budget / nest.elements()));
  return tile;
}

void run_repeated(const Nest& nest, size_t broadcast, const Transform& transform, const Pass& pass,
                  Share share) {
  const int64_t size = transform.dst_size();
  const Pass cached = pass.without_streaming();
  const Extents tile = cut_repeated_tile(nest, broadcast, transform, pass);
  for_each_tile(nest.loops(), tile, share, [&](const Tile& current) {
    const Loop copies = current.loops[broadcast];
    Nest first(nest.dst + current.at.dst, nest.src + current.at.src);
    Nest others(first.dst, first.dst);
    for (size_t i = 0; i < nest.depth; ++i) {
      if (i == broadcast) continue;
      const Loop loop = current.loops[i];
      first.add(loop);
      others.add({loop.extent, loop.dst_step, loop.dst_step});
    }
    first.simplify(size, transform.src_size());
    run_nest(first, transform, cached, Share{});
    if (copies.extent == 1) return;
    others.dst += copies.dst_step;
    others.add({copies.extent - 1, copies.dst_step, 0});
    others.simplify(size, size);
    run_nest(others, Transform::copy(size), pass, Share{});
  });
}

}  // namespace

bool try_repeating(const Nest& nest, const Transform& transform, const Pass& pass, Share share) {
  const size_t broadcast = find_broadcast(nest.loops());
  if (broadcast == 0 || !gathers_a_run(nest.loops().first(broadcast), transform)) return false;
  const int64_t elements = nest.elements();
  if (elements - elements / nest.loop_array[broadcast].extent < kWorthPlanning) return false;
  run_repeated(nest, broadcast, transform, pass, share);
  return true;
}

}  // namespace openaclnn::cpu
