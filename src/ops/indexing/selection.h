// The elements of a tensor that indices name. Gathers read them, and scatters write them.
#pragma once

#include <optional>
#include <span>

#include "core/subview.h"
#include "ops/indexing/positions.h"

namespace openaclnn {

// One of the indices of PyTorch's advanced indexing.
struct AxisIndex {
  size_t axis;
  Positions positions;
};

// `base` and `positions` have the shape of what is selected, which is not empty. Each element lies
// `pitch` times its position away from that of `base`, whose stride is 0 along the axes that only
// the indices have. It borrows the positions that it is made from.
struct Selection {
  // Whole slices: the axes of the index take the place of `axis`.
  static Selection along(const View& tensor, size_t axis, const Positions& index);
  // Single elements, each at its own place in `index` but for `axis`. The ranks are equal.
  static Selection elementwise(const View& tensor, size_t axis, const Positions& index);
  // By position in row-major order. This and the next throw std::bad_alloc.
  static Selection flat(const View& tensor, const Positions& index);
  // At least one index, in order of their axes. They are broadcast, and their common axes go where
  // place_of_index_axes says.
  static Selection advanced(const View& tensor, std::span<const AxisIndex> indices);

  Subview base;
  Subview positions;
  int64_t pitch;
  std::optional<cpu::Temporary> own_positions = {};
};

Extents shape_along(const View& tensor, size_t axis, const Extents& index);

// `indexed` has a bit for each indexed axis. As in NumPy, the axes of the indices stand in for
// those if they are adjacent, and otherwise come first.
size_t place_of_index_axes(uint32_t indexed);

}  // namespace openaclnn
