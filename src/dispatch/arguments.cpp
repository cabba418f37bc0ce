#include "dispatch/arguments.h"

#include <algorithm>
#include <cstring>

#include "core/allocation.h"

namespace openaclnn {
namespace {

// Strings name a mode or a layout, so one without an end is a mistake.
constexpr size_t kLongestString = 255;

bool is_null(const Declaration& declaration, Argument argument) {
  return declaration.is_pointer() && argument.pointer == nullptr;
}

Status require_not_null(const Operator& op, const Declaration& declaration, Argument argument) {
  return is_null(declaration, argument) && !declaration.optional
             ? fail(op.null_operand_status, "{} is NULL", declaration.name)
             : kOk;
}

template <class Handle>
Status require_no_null(const Operator& op, const char* name, std::span<Handle> members) {
  const auto null = std::ranges::find(members, nullptr);
  return null == members.end()
             ? kOk
             : fail(op.null_operand_status, "{}[{}] is NULL", name, null - members.begin());
}

// A NULL anywhere counts for more than a dead or malformed descriptor that was met before it.
[[gnu::cold]] Status find_null(const Backend& machine, const Operator& op,
                               const Argument* argument) {
  const Cause other_cause = cause();
  for (const Declaration& declaration : op.parameters) {
    const Argument given = *argument++;
    TRY(require_not_null(op, declaration, given));
    if (is_null(declaration, given)) continue;
    const Label label{declaration.name};
    if (Members members; declaration.is_list() &&
                         machine.read_list(given.as<aclTensorList*>(), label, members).ok()) {
      TRY(require_no_null(op, declaration.name, members.handles));
    }
    if (Bytes list; declaration.kind == Kind::scalar_list &&
                    machine.read_values(Kind::scalar_list, given.pointer, label, list).ok()) {
      TRY(require_no_null(op, declaration.name, as_handles(list)));
    }
  }
  cause() = other_cause;
  return ACLNN_ERR_PARAM_INVALID;
}

Status add_scalars(const Backend& machine, const Declaration& declaration, Bytes list, Plan& plan) {
  const std::span handles = as_handles(list);
  TRY(require_no_null(plan.op(), declaration.name, handles));
  std::byte* next = plan.add_values(declaration, handles.size() * sizeof(Scalar));
  for (Label label{declaration.name, 0}; const void* handle : handles) {
    Bytes scalar;
    TRY(machine.read_values(Kind::scalar, handle, label, scalar));
    next = std::ranges::copy(scalar, next).out;
    ++label.position;
  }
  return kOk;
}

// For any parameter that holds no tensors.
[[gnu::noinline]] Status add_value(const Backend& machine, const Declaration& declaration,
                                   Argument argument, Plan& plan) {
  if (!declaration.is_pointer() || argument.pointer == nullptr) {
    plan.add_value(declaration, argument);
    return kOk;
  }
  Bytes values;
  if (declaration.kind == Kind::string) {
    const size_t length = strnlen(argument.as<const char*>(), kLongestString + 1);
    if (length > kLongestString)
      return invalid("{} has over {} characters", declaration.name, kLongestString);
    values = {argument.as<const std::byte*>(), length};
  } else {
    TRY(machine.read_values(declaration.kind, argument.pointer, {declaration.name}, values));
  }
  if (declaration.kind == Kind::scalar_list) return add_scalars(machine, declaration, values, plan);
  std::ranges::copy(values, plan.add_values(declaration, values.size()));
  return kOk;
}

Status read_in_order(const Backend& machine, const Operator& op, const Argument* arguments,
                     std::unique_ptr<Executor>& executor) {
  const std::span declarations = op.parameters;
  InlineArray<Members, 5> found(declarations.size());
  size_t views = 0;
  for (size_t i = 0; i < declarations.size(); ++i) {
    const Declaration& declaration = declarations[i];
    Members& members = found.span()[i];
    if (is_null(declaration, arguments[i])) {
      TRY(require_not_null(op, declaration, arguments[i]));
    } else if (declaration.is_list()) {
      TRY(machine.read_list(arguments[i].as<aclTensorList*>(), {declaration.name}, members));
    } else if (declaration.kind == Kind::tensor) {
      members.handles = {&(members.only = arguments[i].as<aclTensor*>()), 1};
    }
    views += members.handles.size();
  }

  executor = std::make_unique<Executor>(op, views);
  for (size_t i = 0; i < declarations.size(); ++i) {
    TRY(declarations[i].holds_tensors()
            ? machine.read_tensors(declarations[i], found.span()[i].handles, executor->plan)
            : add_value(machine, declarations[i], arguments[i], executor->plan));
  }
  return kOk;
}

}  // namespace

Status read_arguments(const Backend& machine, const Operator& op, const Argument* arguments,
                      std::unique_ptr<Executor>& executor) {
  const Status read = read_in_order(machine, op, arguments, executor);
  return read == ACLNN_ERR_PARAM_INVALID ? find_null(machine, op, arguments) : read;
}

}  // namespace openaclnn
