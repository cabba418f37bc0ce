// The foreach family: a list of results, each from the same member of every input.
#include <algorithm>

#include "ops/elementwise.h"
#include "ops/families.h"
#include "ops/foreach_rules.h"

namespace openaclnn {
namespace {

Status require_enough_numbers(const Plan& plan, const Parameter& parameter, const Operands& x) {
  const int64_t given = parameter.holds_tensors() ? plan.operands(parameter)[0].count
                                                  : std::ssize(parameter.scalars());
  const int64_t needed = parameter.per_member ? std::ssize(x) : 1;
  if (given == needed) return kOk;
  return fail(kTilingError, "{} has {} elements, but needs exactly {}", parameter.name, given,
              needed);
}

Status require_shapes(const Operands& x, const Operands& other) {
  for (size_t i = 0; i < x.size(); ++i) {
    if (same_shape(other[i].axes(), x[i].axes()) && !other[i].lacks_shape) continue;
    if (!other.parameter->is_written()) {
      return fail(kTilingError, "{} has shape {}, but needs that of {}, {}", other.label(other[i]),
                  Shape{other[i].axes()}, x.label(x[i]), Shape{x[i].axes()});
    }
    TRY(require_result_shape(kTilingError, x[i].axes(), other.label(other[i]), other[i]));
  }
  return kOk;
}

}  // namespace

Status check_foreach(const Plan& plan) {
  TRY(require_input_dtypes(plan));
  const Operands x = plan.operands(*std::ranges::find_if(plan.parameters(), &Parameter::is_list));
  for (const Parameter& parameter : plan.parameters()) {
    if (!parameter.is_list()) {
      TRY(require_enough_numbers(plan, parameter, x));
      continue;
    }
    const Operands list = plan.operands(parameter);
    TRY(require_one_dtype(list));
    TRY(require_same_length(kTilingError, x, list));
    if (&parameter != x.parameter) TRY(require_shapes(x, list));
  }
  return x.empty() ? kOk : require_result_dtype(plan, plan.op().result);
}

Status run_foreach(const Plan& plan) {
  return run_elementwise(plan, *plan.op().maths, plan.op().result);
}

}  // namespace openaclnn
