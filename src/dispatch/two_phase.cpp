#include "dispatch/two_phase.h"

#include <array>

#include "core/messages.h"
#include "dispatch/arguments.h"
#include "dispatch/boundary.h"
#include "dispatch/check_plan.h"
#include "dispatch/executor.h"
#include "dispatch/select_backend.h"

namespace openaclnn {
namespace {

constinit thread_local Route route_of_last_launch = Route::none;

Status make_executor(const Backend& machine, const Request& request, Backend::Prepare prepare) {
  const Operator& op = request.op;
  std::unique_ptr<Executor> made;
  TRY(read_arguments(machine, op, request.arguments, made));
  Plan& plan = made->plan;
  plan.chip = machine.profiled_chip();
  TRY(check_plan(plan));
  TRY(prepare(plan));

  const uint64_t needed = plan.workspace_size;
  *request.executor = static_cast<aclOpExecutor*>(make_handle(std::move(made)));
  *request.workspace_size = needed;
  return kOk;
}

Status launch_executor(const Operator& op, aclOpExecutor* handle, const Launch& launch,
                       Route& route) {
  TRY(require_pointer("executor", handle));
  if (!is_tagged(handle)) [[unlikely]] {
    route = Route::forward;
    if (const auto status = backend().launch_foreign(op, handle, launch)) return *status;
  }
  Executor* executor = nullptr;
  TRY(find_executor(handle, executor));
  const Plan& plan = executor->plan;
  if (&plan.op() != &op) {
    return invalid("executor was made for {}, but this launch needs one for {}", plan.op().name,
                   op.name);
  }
  std::unique_ptr<Executor> consumed;
  if (!executor->repeatable) {
    consumed = take_handle<Executor>(handle);
    if (!consumed) return dead_executor(handle);
  }

  if (plan.workspace_size > 0 && launch.workspace == nullptr) {
    return fail(ACLNN_ERR_PARAM_NULLPTR, "workspace is NULL, but phase one asked for {} bytes",
                plan.workspace_size);
  }
  if (launch.workspace_size < plan.workspace_size) {
    return invalid("workspaceSize is {}, but phase one asked for {} bytes", launch.workspace_size,
                   plan.workspace_size);
  }
  return backend().launch(plan, launch, route);
}

const char* name(Route route) {
  static constexpr std::array kNames = {"none", "cpu", "forward", "split", "fallback"};
  return kNames[static_cast<size_t>(route)];
}

}  // namespace

Status plan_call(const Request& request) {
  TRY(require_usable_settings(ACLNN_ERR_PARAM_INVALID));
  const Backend& machine = backend();
  return machine.plan(
      request, [&](Backend::Prepare prepare) { return make_executor(machine, request, prepare); });
}

Status launch_call(const Operator& op, aclOpExecutor* executor, const Launch& launch) {
  Route route = route_of_last_launch = Route::none;
  TRY(launch_executor(op, executor, launch, route));
  route_of_last_launch = route;
  return kOk;
}

aclnnStatus phase_one(const char* function, const Operator& op, const Argument* arguments,
                      uint64_t* workspace_size, aclOpExecutor** executor) noexcept {
  return guarded(function, [&] {
    if (executor != nullptr) *executor = nullptr;
    TRY(require_pointer("workspaceSize", workspace_size));
    TRY(require_pointer("executor", executor));
    return plan_call({op, arguments, workspace_size, executor});
  });
}

aclnnStatus phase_two(const Operator& op, aclOpExecutor* executor, const Launch& launch) noexcept {
  const Status status = catching([&] { return launch_call(op, executor, launch); });
  if (status.ok()) pass_over_messages();
  return conclude(op.name, status, last_route());
}

const char* last_route() { return name(route_of_last_launch); }

}  // namespace openaclnn
