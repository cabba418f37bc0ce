// The shape that tensors are broadcast to, as in NumPy and PyTorch.
#pragma once

#include <array>

#include "core/view.h"

namespace openaclnn {

class Broadcast {
 public:
  // False if an extent differs from the one so far, and neither is 1.
  bool include(const View& view) {
    for (; rank_ < view.rank; ++rank_) axes_[kMaxRank - 1 - rank_] = {1, 0};
    Axis* common = axes_.data() + kMaxRank - view.rank;
    for (const Axis& axis : view.axes()) {
      if (common->extent == 1) common->extent = axis.extent;
      if (common++->extent != axis.extent && axis.extent != 1) return false;
    }
    return true;
  }

  // Only their extents mean anything.
  std::span<const Axis> axes() const { return std::span(axes_).last(rank_); }

 private:
  std::array<Axis, kMaxRank> axes_;
  size_t rank_ = 0;
};

}  // namespace openaclnn
