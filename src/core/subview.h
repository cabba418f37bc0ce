// Other views of the same memory, as PyTorch's functions of these names give them.
#pragma once

#include <array>

#include "core/extents.h"
#include "core/view.h"

namespace openaclnn {

// A view that owns its axes. Nothing here allocates, or checks its arguments: that is phase one's
// work, and includes that no result has more than kMaxRank axes.
class Subview : public View {
 public:
  Subview(const View& view);
  Subview(const Subview& other) : Subview(static_cast<const View&>(other)) {}
  Subview& operator=(const Subview& other);
  ~Subview() = default;
  // Row-major elements at `start`.
  Subview(std::byte* start, DType type, const Extents& shape);

  Subview narrow(size_t axis, int64_t start, int64_t length, int64_t step = 1) const;
  Subview select(size_t axis, int64_t index) const;
  Subview flip(size_t axis) const;
  Subview unsqueeze(size_t axis) const;
  Subview unflatten(size_t axis, int64_t outer, int64_t inner) const;
  Subview transpose(size_t a, size_t b) const;
  Subview movedim(size_t from, size_t to) const;
  Subview expand(const Extents& shape) const;
  // It is contiguous and has as many elements, or has this shape but for extents of 1. So this
  // gives an output the shape of its result.
  Subview reshape(const Extents& shape) const;
  // `skipped` counts elements from this view's first.
  Subview as_strided(std::span<const Axis> new_axes, int64_t skipped = 0) const;

 private:
  void insert(size_t position, Axis axis);
  Axis remove(size_t position);
  Subview& measured();

  std::array<Axis, kMaxRank> axes_;
};

}  // namespace openaclnn
