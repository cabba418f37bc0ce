#include "dispatch/two_phase.h"

#include <algorithm>
#include <array>

#include "dispatch/boundary.h"
#include "dispatch/executor.h"
#include "dispatch/select_backend.h"

namespace openaclnn {
namespace {

constinit thread_local Route route_of_last_launch = Route::none;

Status require_not_null(const Operator& op, const Argument& argument) {
  return argument.is_null() ? fail(op.null_operand_status, "{} is NULL", argument.name) : kOk;
}

// A NULL anywhere counts for more than a dead or malformed descriptor that was met before it.
[[gnu::cold]] Status find_null(const Backend& machine, const Operator& op,
                               std::span<const Argument> arguments) {
  const Cause other_cause = cause();
  for (const Argument& argument : arguments) {
    TRY(require_not_null(op, argument));
    Members members;
    if (!argument.is_list || !machine.read_list(argument.list, {argument.name}, members).ok())
      continue;
    const auto null = std::ranges::find(members.handles, nullptr);
    if (null != members.handles.end()) {
      return fail(op.null_operand_status, "{}[{}] is NULL", argument.name,
                  null - members.handles.begin());
    }
  }
  cause() = other_cause;
  return ACLNN_ERR_PARAM_INVALID;
}

Status read_operands(const Backend& machine, const Operator& op,
                     std::span<const Argument> arguments, std::unique_ptr<Executor>& executor) {
  std::array<Members, kMaxParameters> found;
  size_t views = 0;
  for (Members* members = found.data(); const Argument& argument : arguments) {
    TRY(require_not_null(op, argument));
    members->handles = {&argument.tensor, 1};
    if (argument.is_list) TRY(machine.read_list(argument.list, {argument.name}, *members));
    views += members++->handles.size();
  }

  executor = std::make_unique<Executor>(op, views);
  for (const Members* members = found.data(); const Argument& argument : arguments) {
    TRY(machine.read_tensors(argument, members++->handles, executor->plan));
  }
  return kOk;
}

Status require_distinct_outputs(const Plan& plan) {
  for (const Parameter& parameter : plan.parameters()) {
    if (!parameter.traits.any_may_coincide() || !parameter.is_written()) continue;
    const View& view =
        *std::ranges::find_if(plan.views().subspan(parameter.first),
                              [](const View& member) { return member.may_coincide; });
    return invalid(
        "{} has shape {} and strides {}, so its elements may coincide, but each element of "
        "an output needs an address of its own",
        plan.label(view), Shape{view.axes()}, Shape{view.axes(), &Axis::stride});
  }
  return kOk;
}

Status launch_executor(const Operator& op, aclOpExecutor* handle, const Launch& launch,
                       Route& route) {
  TRY(require_pointer(ACLNN_ERR_PARAM_NULLPTR, "executor", handle));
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

aclnnStatus phase_one(const char* function, const Operator& op,
                      std::initializer_list<Argument> arguments, Planner planner,
                      uint64_t* workspace_size, aclOpExecutor** executor) noexcept {
  return guarded(function, [&] {
    if (executor != nullptr) *executor = nullptr;
    TRY(require_pointer(ACLNN_ERR_PARAM_NULLPTR, "workspaceSize", workspace_size));
    TRY(require_pointer(ACLNN_ERR_PARAM_NULLPTR, "executor", executor));
    TRY(require_usable_settings(ACLNN_ERR_PARAM_INVALID));

    const Backend& machine = backend();
    std::unique_ptr<Executor> made;
    if (const Status read = read_operands(machine, op, arguments, made); !read.ok()) {
      return read == ACLNN_ERR_PARAM_INVALID ? find_null(machine, op, arguments) : read;
    }
    Plan& plan = made->plan;
    TRY(planner(plan, machine.rehearsed_chip()));
    if (!op.output_may_coincide) TRY(require_distinct_outputs(plan));
    TRY(machine.prepare(plan));

    const uint64_t needed = plan.workspace_size;
    *executor = static_cast<aclOpExecutor*>(make_handle(std::move(made)));
    *workspace_size = needed;
    return kOk;
  });
}

aclnnStatus phase_two(const Operator& op, aclOpExecutor* executor, const Launch& launch) noexcept {
  Route route = Route::none;
  const Status status = catching([&] { return launch_executor(op, executor, launch, route); });
  route_of_last_launch = status.ok() ? route : Route::none;
  return conclude(op.name, status, name(route));
}

const char* last_route() { return name(route_of_last_launch); }

}  // namespace openaclnn
