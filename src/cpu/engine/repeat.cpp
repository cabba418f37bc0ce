#include "cpu/engine/repeat.h"

#include <algorithm>
#include <utility>

#include "cpu/engine/tiles.h"
#include "cpu/engine/tiling.h"

namespace openaclnn::cpu {
namespace {

// Shorter runs are not much faster to copy than to gather.
constexpr int64_t kWorthCopyingBytes = 32;
// In elements that need not be gathered.
constexpr int64_t kWorthPlanning = 2048;
// With this many copies in a tile, gathering takes little of its time.
constexpr int64_t kEnoughCopies = 32;

// How many of the first loops make a run of the destination that is worth copying. 0 if none do, or
// if it is a run or a single element of the source too.
size_t depth_of_gathered_run(std::span<const Loop> loops, const Transform& transform) {
  int64_t bytes = transform.dst_size();
  size_t depth = 0;
  for (; bytes < kWorthCopyingBytes; ++depth) {
    if (depth == loops.size() || loops[depth].dst_step != bytes) return 0;
    bytes *= loops[depth].extent;
  }
  const int64_t step = loops[0].src_step;
  return depth == 1 && (step == 0 || step == transform.src_size()) ? 0 : depth;
}

// The longest loop from `first` on that stays on the same source, or else 0.
size_t longest_broadcast(std::span<const Loop> loops, size_t first) {
  size_t found = 0;
  for (size_t i = first; i < loops.size(); ++i) {
    if (loops[i].src_step == 0 && (found == 0 || loops[i].extent > loops[found].extent)) found = i;
  }
  return found;
}

// The usual tile for one turn of `broadcast`, and several turns of it: more if one is small.
Extents cut_repeated_tile(Nest nest, size_t broadcast, const Transform& transform,
                          const Pass& pass) {
  const int64_t copies = std::exchange(nest.loop_array[broadcast].extent, 1);
  const int64_t budget = pass.tile_bytes / std::max(transform.dst_size(), transform.src_size());
  Extents tile = cut_tile(nest.loops(), transform.src_size(), budget);
  tile[broadcast] = std::min(copies, std::max(kEnoughCopies, 4 * budget / nest.elements()));
  return tile;
}

// Does the first turn of each broadcast beyond the run, and then copies along one after the other.
// None of those nests is of this kind again, which bounds the stack.
void write_repeated(Nest first, std::span<const Loop> loops, size_t run_depth,
                    const Transform& transform, const Pass& pass, const Pass& cached) {
  const int64_t size = transform.dst_size();
  Nest written(first.dst, first.dst);
  size_t broadcasts = 0;
  for (size_t i = 0; i < loops.size(); ++i) {
    if (i >= run_depth && loops[i].src_step == 0) {
      ++broadcasts;
      continue;
    }
    first.add(loops[i]);
    written.add({loops[i].extent, loops[i].dst_step, loops[i].dst_step});
  }
  first.simplify(size, transform.src_size());
  run_nest(first, transform, cached, Share{});
  for (const Loop& loop : loops.subspan(run_depth)) {
    if (loop.src_step != 0) continue;
    const bool is_last = --broadcasts == 0;
    if (loop.extent == 1) continue;
    Nest copies = written;
    copies.dst += loop.dst_step;
    copies.add({loop.extent - 1, loop.dst_step, 0});
    copies.simplify(size, size);
    run_nest(copies, Transform::copy(size), is_last ? pass : cached, Share{});
    written.add({loop.extent, loop.dst_step, loop.dst_step});
  }
}

}  // namespace

bool try_repeating(const Nest& nest, const Transform& transform, const Pass& pass, Share share) {
  const std::span loops = nest.loops();
  const size_t run_depth = depth_of_gathered_run(loops, transform);
  const size_t broadcast = run_depth > 0 ? longest_broadcast(loops, run_depth) : 0;
  if (broadcast == 0) return false;
  const int64_t elements = nest.elements();
  if (elements - elements / loops[broadcast].extent < kWorthPlanning) return false;
  const Extents tile = cut_repeated_tile(nest, broadcast, transform, pass);
  const Pass cached = pass.without_streaming();  // For what is read again.
  for_each_tile(loops, tile, share, [&](const Tile& current) {
    write_repeated({nest.dst + current.at.dst, nest.src + current.at.src}, current.loops, run_depth,
                   transform, pass, cached);
  });
  return true;
}

}  // namespace openaclnn::cpu
