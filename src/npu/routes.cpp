#include "npu/routes.h"

#include <vector>

#include "backend/layouts.h"
#include "core/overlap.h"

namespace openaclnn::npu {

Obstacle layout_obstacle(const Plan& plan) {
  for (const View& view : plan.views()) {
    if (runs_backwards(view)) return obstacle("{} has a negative stride", plan.label(view));
    if (splits_a_byte(view)) return obstacle("{} covers half a byte", plan.label(view));
  }
  if (plan.op().page->needs_dense_outputs) {
    // The vendor probably ignores the strides.
    for (const View& out : plan.output()) {
      if (!out.contiguous) return obstacle("{} is not contiguous", plan.label(out));
    }
  }
  return {};
}

Obstacle overlap_obstacle(const Plan& plan) {
  const Operands out = plan.output();
  std::vector<Views> paired;
  std::vector<Views> unpaired;
  for (const Parameter& parameter : plan.parameters()) {
    if (parameter.is_written()) continue;
    const bool is_paired = parameter.is_list() && out.parameter->is_list();
    (is_paired ? paired : unpaired).push_back(plan.operands(parameter));
  }
  const auto conflict = find_conflict(out, paired, unpaired);
  if (!conflict) return {};
  return obstacle("{} overlaps {}", plan.label(*conflict->written), plan.label(*conflict->other));
}

}  // namespace openaclnn::npu
