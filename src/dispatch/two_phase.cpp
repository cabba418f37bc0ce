#include "dispatch/two_phase.h"

#include <algorithm>
#include <array>

#include "dispatch/boundary.h"
#include "dispatch/executor.h"
#include "dispatch/select_backend.h"

namespace openaclnn {
namespace {

constinit thread_local Route route_of_last_launch = Route::none;

// A NULL anywhere counts for more than a dead handle, so this has the last word on a refusal.
[[gnu::cold]] Status find_null(const Backend& machine, const Operator& op,
                               std::span<const Argument> arguments, Status otherwise) {
  const Text other_cause = cause();
  for (const Argument& argument : arguments) {
    TRY(require_pointer(op.null_operand_status, argument.name, argument.handle));
    Members members;
    if (!argument.is_list || !machine.read_list(argument.list(), {argument.name}, members).ok())
      continue;
    const auto null = std::ranges::find(members.handles, nullptr);
    if (null != members.handles.end()) {
      return fail(op.null_operand_status, "{}[{}] is NULL", argument.name,
                  null - members.handles.begin());
    }
  }
  cause() = other_cause;
  return otherwise;
}

// It leaves explaining a NULL to find_null.
Status read_operands(const Backend& machine, const Operator& op,
                     std::span<const Argument> arguments, std::unique_ptr<Executor>& executor) {
  std::array<Members, kMaxParameters> lists;
  size_t views = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    if (argument.handle == nullptr) return op.null_operand_status;
    if (argument.is_list) TRY(machine.read_list(argument.list(), {argument.name}, lists[i]));
    views += argument.is_list ? lists[i].handles.size() : 1;
  }

  executor = std::make_unique<Executor>(op, views);
  Plan& plan = executor->plan;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    const auto members = lists[i].handles;
    plan.add_parameter(argument.name, argument.role, argument.is_list,
                       argument.is_list ? members.size() : 1);
    if (!argument.is_list) TRY(machine.read_tensor(argument.tensor(), {argument.name}, plan));
    for (Label label{argument.name, 0}; const aclTensor* member : members) {
      if (member == nullptr) return op.null_operand_status;
      TRY(machine.read_tensor(member, label, plan));
      ++label.position;
    }
  }
  return kOk;
}

Status require_distinct_outputs(const Plan& plan) {
  for (size_t id = 0; id < plan.parameters().size(); ++id) {
    const Operands operands = plan[id];
    if (!operands.parameter->is_written()) continue;
    for (const View& view : operands) {
      if (view.may_coincide) {
        return invalid(
            "{} has shape {} and strides {}, so its elements may coincide, but each element of "
            "an output needs an address of its own",
            operands.label(view), Shape{view.axes()}, Shape{view.axes(), &Axis::stride});
      }
    }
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
  const auto consumed = executor->repeatable ? nullptr : take_handle<Executor>(handle);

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
  constexpr std::array kNames = {"none", "cpu", "forward", "split", "fallback"};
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
      return find_null(machine, op, arguments, read);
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
