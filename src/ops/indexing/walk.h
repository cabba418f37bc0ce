// A selection and a list of its shape, as the fewest loops that keep their row-major order.
#pragma once

#include <array>
#include <span>

#include "core/function_ref.h"
#include "ops/indexing/run.h"
#include "ops/indexing/selection.h"

namespace openaclnn {

class Walk {
 public:
  struct Loop {
    int64_t extent;
    Distances step;
  };

  Walk(const Selection& selection, const View& list);

  // Innermost first. There is at least one.
  std::span<const Loop> loops() const { return {loops_.data(), depth_}; }
  int64_t count() const { return count_; }
  // The bytes that a copy moves in the time of one element of this size.
  int64_t cost_of_element(int64_t size) const;

  // With only the steps from `first` up to `end` of one loop, of which there is at least one.
  Walk narrow(size_t loop, int64_t first, int64_t end) const;

  // Goes through the elements from `first` up to `end`.
  void visit(int64_t first, int64_t end, FunctionRef<void(const IndexedRun&)> body) const;

 private:
  std::array<Loop, kMaxRank> loops_{};
  size_t depth_ = 0;
  int64_t count_;
  Distances start_;
  const int64_t* positions_;
  int64_t pitch_;
};

}  // namespace openaclnn
