#include "run/infer.h"

#include "core/inference.h"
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

Status infer_part(const Call& call, const Part& part, std::unique_ptr<Executor>& executor) {
  TRY(read_on_cpu(call, part, executor));
  Plan& plan = executor->plan;
  open_outputs(call, plan);
  TRY(part.op->check(plan));
  for (const Parameter& parameter : plan.parameters()) {
    if (parameter.optional) continue;
    for (const View& view : plan.operands(parameter)) {
      if (view.lacks_shape)
        return invalid("{} must be given, since the inputs do not determine it", parameter.name);
    }
  }
  return kOk;
}

}  // namespace

Status infer_outputs(const Call& call) {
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
