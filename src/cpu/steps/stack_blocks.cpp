#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "cpu/engine/part.h"
#include "cpu/engine/tiles.h"
#include "cpu/engine/tiling.h"
#include "cpu/steps/stacking.h"

namespace openaclnn::cpu {
namespace {

// Slices that take turns lane by lane are gathered in a buffer, where the number of the input is an
// axis like any other, and the engine's vector kernels apply to it. Other pieces would only be
// copied twice.
constexpr int64_t kTilesInBuffer = 2;
constexpr int64_t kMaxGroup = 16;

class Blocks {
 public:
  Blocks(const Stacking& stacking, const Pass& pass)
      : stacking_(stacking),
        pass_(pass),
        rank_(stacking.first_slice.rank),
        size_(stacking.out.size),
        slice_step_(stacking.slice_stride * size_) {
    const std::span out_axes = stacking.first_slice.axes();
    const std::span order(axis_of_.data(), rank_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](size_t axis) { return std::abs(step_of(stacking.first_slice, axis)); });
    for (size_t i = 0; i < rank_; ++i) {
      loops_[i] = {out_axes[order[i]].extent, step_of(stacking.first_slice, order[i]),
                   step_of(stacking.inputs[0], order[i])};
    }
  }

  void run() const {
    // Two passes through the engine take about twice as long as a plain copy.
    const int64_t effort = 2 * stacking_.traffic;
    pass_.split(effort, [&](Share share) {
      std::array own = loops_;
      const std::span loops(own.data(), rank_);
      const Part part = Part::take(loops, stacking_.inputs[0].size, effort, share);
      if (!part.is_empty) write(loops, part);
    });
  }

 private:
  void write(std::span<const Loop> loops, const Part& part) const {
    const int64_t count = std::ssize(stacking_.inputs);
    const bool buffered = gains_from_buffer(loops[0]);
    const int64_t group = std::min(count, kMaxGroup);
    const int64_t bytes = buffered ? kTilesInBuffer * pass_.tile_bytes / group : pass_.tile_bytes;
    // Interleaving gains more from long rows than reading does from long columns.
    const int64_t source_bytes = thresholds().tile_source_run / (buffered ? 4 : 1);
    const Extents extents = cut_tile(loops, stacking_.inputs[0].size, bytes / size_, source_bytes);
    for_each_tile(loops, extents, part.of_tiles, [&](const Tile& tile) {
      Extents corner{};
      std::copy_n(tile.corner, rank_, corner.begin());
      corner[part.loop] += part.first;
      const Tile block{tile.loops, tile.at + part.at, tile.next, corner.data()};
      for (int64_t k = 0; k < count; k += buffered ? group : 1) {
        buffered ? write_group(block, k, std::min(group, count - k))
                 : read(block, k, in_output(block, k), block.loops);
      }
    });
  }

  // A few slices with a gap after each turn are written one by one either way.
  bool gains_from_buffer(const Loop& turns) const {
    constexpr int64_t kFewSlices = 3;
    const int64_t count = std::ssize(stacking_.inputs);
    const int64_t step = std::abs(slice_step_);
    return is_lane_size(step) && (count > kFewSlices || std::abs(turns.dst_step) <= count * step);
  }

  int64_t step_of(const View& view, size_t axis) const {
    const std::span shape = stacking_.first_slice.axes();
    // An axis of extent 1 may have any stride at all, and the copy of an input has only one axis.
    if (shape[axis].extent == 1) return 0;
    if (!view.contiguous) return view.axes()[axis].stride * view.size;
    int64_t step = view.size;
    for (const Axis& inner : shape.subspan(axis + 1)) step *= inner.extent;
    return step;
  }

  std::byte* in_output(const Tile& block, int64_t k) const {
    return stacking_.out.first() + block.at.dst + k * slice_step_;
  }

  // Moves a block of input k to `dst`, which has the steps of `layout`.
  void read(const Tile& block, int64_t k, std::byte* dst, std::span<const Loop> layout) const {
    const View& input = stacking_.inputs[static_cast<size_t>(k)];
    Nest nest(dst, input.first());
    for (size_t i = 0; i < rank_; ++i) {
      const int64_t step = step_of(input, axis_of_[i]);
      nest.src += block.corner[i] * step;
      nest.add({layout[i].extent, layout[i].dst_step, step});
    }
    nest.simplify(size_, input.size);
    run_nest(nest, stacking_.transform_for(input, pass_), cached_, Share{});
  }

  [[gnu::noinline]] void write_group(const Tile& block, int64_t first, int64_t count) const {
    alignas(kCacheLine) std::byte buffer[kTilesInBuffer * kMaxTileBytes];
    std::array<Loop, kMaxRank> dense;
    Nest nest(in_output(block, first), buffer);
    int64_t bytes = size_;
    for (size_t i = 0; i < rank_; ++i) {
      const Loop loop = block.loops[i];
      dense[i] = {loop.extent, bytes, 0};
      nest.add({loop.extent, loop.dst_step, bytes});
      bytes *= loop.extent;
    }
    for (int64_t k = 0; k < count; ++k)
      read(block, first + k, buffer + k * bytes, {dense.data(), rank_});
    nest.add({count, slice_step_, bytes});
    nest.simplify(size_, size_);
    run_nest(nest, Transform::copy(size_), pass_, Share{});
  }

  const Stacking& stacking_;
  const Pass& pass_;
  const Pass cached_ = pass_.without_streaming();
  size_t rank_;
  int64_t size_;
  int64_t slice_step_;
  // The axes of a slice, from the smallest step in the output. The source is the first input.
  std::array<Loop, kMaxRank> loops_;
  std::array<size_t, kMaxRank> axis_of_;
};

}  // namespace

void stack_by_blocks(const Stacking& stacking, const Pass& pass) {
  Pass scattered = pass;
  scattered.streams_runs = pass.stream;  // What looks like a run within a block is none in memory.
  Blocks(stacking, scattered).run();
}

}  // namespace openaclnn::cpu
