#include "dispatch/check_plan.h"

#include <algorithm>

#include "backend/addresses.h"
#include "core/work.h"

namespace openaclnn {
namespace {

Status require_bounded_work(const Plan& plan) {
  for (const Parameter& parameter : plan.parameters()) {
    if (!parameter.traits.any_may_coincide()) continue;
    for (const View& view : plan.operands(parameter))
      TRY(require_bounded_work(plan.label(view), view, view.count));
  }
  return kOk;
}

Status require_distinct_outputs(const Plan& plan) {
  for (const Parameter& parameter : plan.parameters()) {
    if (!parameter.traits.any_may_coincide() || !parameter.is_written()) continue;
    const View& view =
        *std::ranges::find_if(plan.views().subspan(parameter.first),
                              [](const View& member) { return member.may_coincide; });
    return refuse_coinciding(plan.label(view), view);
  }
  return kOk;
}

}  // namespace

Status check_plan(const Plan& plan) {
  const Operator& op = plan.op();
  TRY(op.check(plan));
  if (!op.output_may_coincide) TRY(require_distinct_outputs(plan));
  return op.page == nullptr ? require_bounded_work(plan) : kOk;
}

}  // namespace openaclnn
