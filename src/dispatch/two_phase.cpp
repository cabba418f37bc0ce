#include "dispatch/two_phase.h"

#include <algorithm>
#include <array>

#include "dispatch/boundary.h"
#include "dispatch/executor.h"
#include "dispatch/select_backend.h"

namespace openaclnn {
namespace {

// The most tensors and lists in any operator's signature.
constexpr size_t kMaxArguments = 3;

constinit thread_local Route route_of_last_launch = Route::none;

// The tensors behind one argument.
struct Tensors : Members {
  const aclTensor* single = nullptr;
};

Label label(const Argument& argument, size_t position) {
  return {argument.name, argument.is_list ? static_cast<int64_t>(position) : -1};
}

// A NULL anywhere counts for more than a dead list.
Status find_tensors(const Backend& machine, const Operator& op, std::span<const Argument> arguments,
                    std::span<Tensors> found) {
  Status lists = kOk;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    Tensors& tensors = found[i];
    TRY(require_pointer(op.null_operand_status, argument.name, argument.handle));
    if (!argument.is_list) {
      tensors.single = static_cast<const aclTensor*>(argument.handle);
      tensors.handles = {&tensors.single, 1};
      continue;
    }
    const auto* list = static_cast<const aclTensorList*>(argument.handle);
    if (const Status read = machine.read_list(list, {argument.name}, tensors); !read.ok()) {
      lists = read;
    }
    for (size_t k = 0; k < tensors.handles.size(); ++k) {
      if (tensors.handles[k] == nullptr) {
        return fail(op.null_operand_status, "{} is NULL", label(argument, k));
      }
    }
  }
  return lists;
}

Status read_operands(const Backend& machine, const Operator& op,
                     std::span<const Argument> arguments, std::unique_ptr<Executor>& executor) {
  std::array<Tensors, kMaxArguments> found;
  TRY(find_tensors(machine, op, arguments, found));
  size_t views = 0;
  for (const Tensors& tensors : found) views += tensors.handles.size();

  executor = std::make_unique<Executor>(op, arguments.size(), views);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    const auto handles = found[i].handles;
    executor->plan.add_parameter(argument.name, argument.role, argument.is_list, handles.size());
    for (size_t k = 0; k < handles.size(); ++k) {
      TRY(machine.read_tensor(handles[k], label(argument, k), executor->plan));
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
    TRY(read_operands(machine, op, arguments, made));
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
