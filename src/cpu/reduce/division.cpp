#include "cpu/reduce/division.h"

#include <algorithm>
#include <cstdlib>

#include "core/extents.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {

ReduceLoops::ReduceLoops(const View& input, AxisSet axes, bool are_kept) {
  int64_t stride = are_kept ? 1 : 0;
  for (size_t i = input.rank; i-- > 0;) {
    const Axis axis = input.axes()[i];
    if (axis.extent == 1 || (axes >> i & 1) == are_kept) continue;
    // An empty view may have any strides.
    levels_[depth_++] = {axis.extent, input.empty() ? 0 : axis.stride * input.size, stride};
    stride = saturating_product(std::array{stride, axis.extent});
  }
  if (depth_ == 0) levels_[depth_++] = {1, input.size, 0};
  if (input.empty()) return;

  const std::span all(levels_.data(), depth_);
  std::ranges::sort(all, {}, [](const Level& level) {
    return std::pair(level.step != 0 ? std::abs(level.step) : INT64_MAX, level.extent);
  });
  depth_ = 1;
  for (const Level& level : all.subspan(1)) {
    Level& inner = levels_[depth_ - 1];
    if (level.step == inner.step * inner.extent && level.stride == inner.stride * inner.extent) {
      inner.extent *= level.extent;
    } else {
      levels_[depth_++] = level;
    }
  }
}

int64_t ReduceLoops::count() const {
  int64_t product = 1;
  for (size_t i = 0; i < depth_; ++i)
    product = saturating_product(std::array{product, levels_[i].extent});
  return product;
}

int64_t ReduceLoops::pieces(int64_t length) const {
  return count() / first().extent * divide_up(first().extent, length);
}

ReduceLoops::Place ReduceLoops::place(int64_t piece, int64_t length) const {
  const int64_t pieces_of_first = divide_up(first().extent, length);
  const int64_t start = piece % pieces_of_first * length;
  Place place{start * first().step, start * first().stride,
              std::min(length, first().extent - start)};
  piece /= pieces_of_first;
  for (size_t i = 1; i < depth_; ++i) {
    const Level& level = levels_[i];
    place.offset += piece % level.extent * level.step;
    place.result += piece % level.extent * level.stride;
    piece /= level.extent;
  }
  return place;
}

Division::Division(const View& input, AxisSet axes, bool needs_cast)
    : kept(input, axes, true), reduced(input, axes, false), results(kept.count()) {
  if (input.empty()) return;
  // Rows follow the input's memory, unless that would make them too short for vectors.
  constexpr int64_t kShortRow = 16;
  const ReduceLoops::Level& down = reduced.first();
  const ReduceLoops::Level& side = kept.first();
  by_rows = std::min(down.extent, side.extent) < kShortRow
                ? down.extent >= side.extent
                : std::abs(down.step) <= std::abs(side.step);
  packs = needs_cast || (by_rows ? down : side).step != input.size;
  const int64_t tile = packs ? kPackedTile : kUnpackedTile;
  if (by_rows) {
    along = std::min(down.extent, tile);
    across = std::min({side.extent, tile / along, kWidestBlock});
  } else {
    across = std::min({side.extent, tile / kRowsFoldedAtOnce, kWidestBlock});
    along = std::min(down.extent, tile / across);
  }
  blocks = kept.pieces(across);
  tiles = reduced.pieces(along);

  // Few results would leave threads idle, so then each is cut into parts that are worth a task.
  constexpr int64_t kEnoughTasks = 256;
  constexpr int64_t kElementsPerPart = 32 << 10;
  constexpr int64_t kTermsPerPart = 128;  // One thread combines the totals of the parts.
  parts = std::max<int64_t>(std::min({kEnoughTasks / blocks, tiles / (kElementsPerPart / tile),
                                      reduced.count() / kTermsPerPart}),
                            1);
}

}  // namespace openaclnn::cpu
