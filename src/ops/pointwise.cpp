// The pointwise family: one result, from inputs that are broadcast.
#include "core/broadcast.h"
#include "ops/elementwise.h"
#include "ops/families.h"
#include "ops/rules.h"

namespace openaclnn {

Status require_pointwise(const Plan& plan, ResultType type) {
  TRY(require_input_dtypes(plan));
  TRY(require_result_dtype(plan, type));
  Broadcast shape;
  for (const Parameter& parameter : plan.parameters()) {
    if (!parameter.is_read() || parameter.count == 0) continue;
    const View& input = plan.operands(parameter)[0];
    if (!is_elementwise_input(parameter)) {
      TRY(require_one_element(ACLNN_ERR_PARAM_INVALID, {parameter.name}, input));
    } else if (const Broadcast before = shape; !shape.include(input)) {
      return invalid("{} has shape {}, which cannot be broadcast with the {} of those before it",
                     parameter.name, Shape{input.axes()}, Shape{before.axes()});
    }
  }
  const Operands out = plan.output();
  return require_result_shape(ACLNN_ERR_PARAM_INVALID, shape.axes(), {out.name()}, out[0]);
}

Status check_pointwise(const Plan& plan) { return require_pointwise(plan, plan.op().result); }

Status run_pointwise(const Plan& plan) {
  return run_elementwise(plan, *plan.op().maths, plan.op().result);
}

}  // namespace openaclnn
