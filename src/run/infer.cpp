#include "run/infer.h"

#include <algorithm>

#include "core/inference.h"
#include "dispatch/check_plan.h"
#include "ops/rules.h"
#include "run/parts.h"

namespace openaclnn::runner {
namespace {

using Executors = std::vector<std::unique_ptr<Executor>>;

void open_outputs(const Call& call, Plan& plan) {
  for (size_t i = 0; i < plan.parameters().size(); ++i) {
    if (!call.is_omitted(i)) continue;
    auto& parameter = const_cast<Parameter&>(plan.parameters()[i]);
    parameter.traits = {};  // With none, it passes the rules that ask only for those.
    for (View& view : plan.views().subspan(parameter.first, parameter.count)) open_output(view);
  }
}

Status require_described(const Operands& results) {
  if (!results.parameter->optional) TRY(require_given(results));
  for (const View& result : results) {
    if (static_cast<uint64_t>(result.count) <= kAddressLimit / std::max<size_t>(result.size, 1))
      continue;
    return invalid("{} would have shape {}, which no memory holds", results.label(result),
                   Shape{result.axes()});
  }
  return kOk;
}

Status infer_part(const Call& call, const Part& part, std::unique_ptr<Executor>& executor) {
  TRY(read_on_cpu(call, part, executor));
  Plan& plan = executor->plan;
  open_outputs(call, plan);
  TRY(check_plan(plan));
  for (size_t i = 0; i < plan.parameters().size(); ++i) {
    if (call.is_omitted(i)) TRY(require_described(plan[i]));
  }
  return kOk;
}

}  // namespace

Status infer_outputs(const Call& call) {
  for (size_t i = 0; const Declaration& parameter : call.op().parameters) {
    if (call.is_omitted(i++) && parameter.is_read())
      return fail(ACLNN_ERR_PARAM_NULLPTR, "{} must be given, since it is read", parameter.name);
  }
  Parts parts(call.arena());
  TRY(divide(call, parts));
  Executors executors(parts.size());
  for (size_t k = 0; k < parts.size(); ++k)
    TRY(of_part(parts[k], infer_part(call, parts[k], executors[k])));

  for (size_t i = 0; i < call.op().parameters.size(); ++i) {
    if (!call.is_omitted(i)) continue;
    for (size_t k = 0; k < parts.size(); ++k) {
      const Operands results = executors[k]->plan[i];
      openaclnnForm* form =
          call.given(i).forms + (results.parameter->is_list() ? parts[k].first : 0);
      for (const View& result : results) {
        describe(result, *form);
        if (result.lacks_shape) form->dtype = ACL_DT_UNDEFINED;
        ++form;
      }
    }
  }
  return kOk;
}

}  // namespace openaclnn::runner
