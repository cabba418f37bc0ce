#include "ops/indexing/walk.h"

#include <algorithm>

namespace openaclnn {

Walk::Walk(const Selection& selection, const View& list)
    : count_(list.count),
      positions_(reinterpret_cast<const int64_t*>(selection.positions.first())),
      pitch_(selection.pitch) {
  Distances after_inner;
  for (size_t i = list.rank; i-- > 0;) {
    const auto [extent, stride] = list.axes()[i];
    if (extent == 1) continue;
    const Distances step{selection.base.axes()[i].stride, selection.positions.axes()[i].stride,
                         stride};
    if (depth_ > 0 && step == after_inner) {
      loops_[depth_ - 1].extent *= extent;
    } else {
      loops_[depth_++] = {extent, step};
    }
    after_inner = {};
    after_inner.add(extent, step);
  }
  if (depth_ == 0) loops_[depth_++] = {1, {}};
}

int64_t Walk::cost_of_element(int64_t size) const {
  constexpr int64_t kCostOfIndexing = 24;
  return loops_[0].step.positions == 0 ? 2 * size : 2 * size + kCostOfIndexing;
}

Walk Walk::narrow(size_t loop, int64_t first, int64_t end) const {
  Walk part = *this;
  part.start_.add(first, loops_[loop].step);
  part.loops_[loop].extent = end - first;
  part.count_ = count_ / loops_[loop].extent * (end - first);
  return part;
}

void Walk::visit(int64_t first, int64_t end, FunctionRef<void(const IndexedRun&)> body) const {
  const Loop& inner = loops_[0];
  IndexedRun run{0, start_, inner.step, positions_, pitch_};
  std::array<int64_t, kMaxRank> done{};
  int64_t rest = first;
  for (size_t i = 0; rest > 0; rest /= loops_[i++].extent) {
    done[i] = rest % loops_[i].extent;
    run.start.add(done[i], loops_[i].step);
  }

  for (; first < end; first += run.count) {
    run.count = std::min(inner.extent - done[0], end - first);
    body(run);
    run.start.add(-std::exchange(done[0], 0), inner.step);
    for (size_t i = 1; i < depth_; ++i) {
      if (done[i] + 1 < loops_[i].extent) {
        ++done[i];
        run.start.add(1, loops_[i].step);
        break;
      }
      run.start.add(-std::exchange(done[i], 0), loops_[i].step);
    }
  }
}

}  // namespace openaclnn
