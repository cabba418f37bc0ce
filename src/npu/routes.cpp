#include "npu/routes.h"

#include <algorithm>
#include <vector>

#include "core/overlap.h"

namespace openaclnn::npu {
namespace {

bool runs_backwards(const View& view) {
  return !view.empty() && std::ranges::any_of(view.axes(), [](const Axis& axis) {
    return axis.extent > 1 && axis.stride < 0;
  });
}

bool splits_a_byte(const View& view) {
  return view.size == 0 && !view.empty() &&
         (!view.contiguous || view.offset % 2 != 0 || view.count % 2 != 0);
}

// An input that is the very view of its own output is left out: the output stands for both.
std::vector<ViewAccess> accesses_of(const Plan& plan) {
  const size_t last = plan.parameters().size() - 1;
  std::vector<ViewAccess> accesses;
  accesses.reserve(plan.views().size());
  for (size_t id = 0; id <= last; ++id) {
    const Operands operands = plan[id];
    for (size_t i = 0; i < operands.size(); ++i) {
      const View& view = operands[i];
      const View* partner = id == 0 && is_pairwise(plan) ? &plan[last][i] : nullptr;
      const bool in_place = partner != nullptr && partner->count == view.count && !view.empty() &&
                            same_elements(view, *partner);
      if (view.empty() || in_place) continue;
      accesses.emplace_back(view, operands.parameter->is_written());
    }
  }
  return accesses;
}

}  // namespace

bool is_pairwise(const Plan& plan) {
  return std::holds_alternative<CopyStep>(plan.step) ||
         std::holds_alternative<SubtractStep>(plan.step);
}

Obstacle layout_obstacle(const Plan& plan) {
  for (const View& view : plan.views()) {
    // Some chips take these and some do not.
    if (runs_backwards(view)) return obstacle("{} has a negative stride", plan.label(view));
    // The vendor clears the neighbouring nibble too.
    if (splits_a_byte(view)) return obstacle("{} covers half a byte", plan.label(view));
  }
  if (const auto* step = std::get_if<SubtractStep>(&plan.step)) {
    // The vendor probably ignores the strides.
    for (const View& out : plan[step->to]) {
      if (!out.contiguous) return obstacle("{} is not contiguous", plan.label(out));
    }
  }
  return {};
}

Obstacle overlap_obstacle(const Plan& plan) {
  std::vector<ViewAccess> accesses = accesses_of(plan);
  const auto conflict = find_conflict(accesses);
  if (!conflict) return {};
  return obstacle("{} overlaps {}", plan.label(*conflict->written), plan.label(*conflict->other));
}

}  // namespace openaclnn::npu
