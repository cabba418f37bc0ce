#include "model/damage.h"

#include <functional>

#include "model/extremes.h"
#include "model/rules.h"
#include "openaclnn/openaclnn.h"

namespace model {
namespace {

constexpr size_t kMaxRank = OPENACLNN_MAX_RANK;

Handle choose_bad_handle(Choices& choices) {
  return choices.among({Handle::null, Handle::destroyed, Handle::wrong_kind, Handle::foreign});
}

// Off by one, or anything.
void damage_number(int64_t& number, Choices& choices) {
  number = choices.one_in(2) ? choose_integer(choices)
                             : static_cast<int64_t>(Wide{number} + choices.among({1, -1}));
}

void damage_one_of(Dims& dims, Choices& choices) {
  if (!dims.empty()) damage_number(choices.among(dims), choices);
}

void add_axes(Tensor& tensor, size_t rank, int64_t extent, int64_t stride) {
  if (rank <= tensor.shape.size() || rank > kMaxRank) return;
  tensor.shape.resize(rank, extent);
  tensor.strides.resize(rank, stride);
}

void damage_address(Tensor& tensor, Choices& choices) {
  const uintptr_t nudge = choices.below(256);
  // In turn: unbound; misaligned or partly outside its block; at two ends of the address space.
  tensor.data = choices.among({uintptr_t{0}, tensor.data + nudge, tensor.data + 16 * nudge,
                               (uintptr_t{1} << 57) - 16 * nudge, 0 - 16 * nudge});
}

void damage_tensor(Tensor& tensor, Choices& choices) {
  // Otherwise the storage check would stop most changes of geometry.
  if (choices.one_in(2)) tensor.storage.clear();
  switch (choices.below(16)) {
    case 0:
      return damage_number(tensor.offset, choices);
    case 1:
      return damage_one_of(tensor.shape, choices);
    case 2:
      return damage_one_of(tensor.strides, choices);
    case 3:
      return damage_one_of(tensor.storage, choices);
    case 4:
      tensor.storage = choose_integers(choices, choices.below(4));
      return;
    case 5:
      tensor.handle = choose_bad_handle(choices);
      return;
    case 6:
      tensor.format = choose_format(choices);
      return;
    case 7:
      return add_axes(tensor, choices.among<size_t>({9, 8, 7, kMaxRank}), 1, 1);
    case 8: {
      const int64_t extent = choose_integer(choices);
      return add_axes(tensor, tensor.shape.size() + 1, extent, choices.among({0, 1, 2}));
    }
    case 9:
      tensor.shape = choose_integers(choices, choices.below(4));
      tensor.strides = choices.one_in(2) ? choose_integers(choices, tensor.shape.size())
                                         : row_major(tensor.shape);
      return;
    case 10:
      return damage_address(tensor, choices);
    case 11:
      return add_axes(tensor, tensor.shape.size() + 1, int64_t{1} << choices.between(24, 40), 0);
    case 12:
    case 13:
      tensor.dtype = choose_dtype(choices);
      return;
    default:
      // An operator's own types get past its first check.
      tensor.dtype = choices.among(
          {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32, ACL_UINT16, ACL_BOOL, ACL_COMPLEX64});
  }
}

template <typename Member>
void damage_list(Handle& handle, std::vector<Member>& members, Choices& choices) {
  if (members.empty() || choices.one_in(4)) {
    handle = choose_bad_handle(choices);
  } else if (choices.one_in(2)) {
    members.resize(choices.below(members.size()));
  } else {
    members.push_back(Member(choices.among(members)));
  }
}

void damage_integer(Number& number, Choices& choices) {
  auto value = static_cast<int64_t>(to_integer(number.value, ACL_INT64));
  damage_number(value, choices);
  number = integer(value);
}

void damage_scalar(Number& scalar, Choices& choices) {
  const uint64_t kind = choices.below(6);
  if (kind == 5) {
    scalar.handle = choose_bad_handle(choices);
    return;
  }
  if (kind >= 3) {
    const aclDataType dtype = choose_dtype(choices);
    if (can_be_scalar(dtype)) scalar.dtype = dtype;
  }
  const int64_t value = choose_integer(choices);
  scalar.value =
      facts(scalar.dtype).kind == Kind::real && kind % 2 == 0
          ? from_double(static_cast<double>(value) / choices.among({1, 2}), 0, scalar.dtype)
          : from_integer(value, scalar.dtype);
}

void damage_numbers(Form form, Argument& argument, Choices& choices) {
  if (form != Form::scalar && (argument.numbers.empty() || choices.one_in(2))) {
    damage_list(argument.handle, argument.numbers, choices);
  } else if (form == Form::scalar || form == Form::scalar_list) {
    damage_scalar(choices.among(argument.numbers), choices);
  } else if (form != Form::bool_array) {
    damage_integer(choices.among(argument.numbers), choices);
  }
}

template <typename Predicate>
std::vector<size_t> positions_where(const Call& call, Predicate predicate) {
  std::vector<size_t> found;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (predicate(call.parameter(i))) found.push_back(i);
  }
  return found;
}

// NULL for an optional argument is no fault: it leaves the argument out.
void drop_absent(Call& call) {
  for (const size_t i : positions_where(call, [](const Parameter& p) { return p.optional; })) {
    Argument& argument = call.arguments[i];
    Handle handle = argument.handle;
    if (handle == Handle::live && call.parameter(i).form == Form::tensor)
      handle = call.tensor(i).handle;
    if (handle == Handle::live && call.parameter(i).form == Form::scalar)
      handle = call.number(i).handle;
    if (handle == Handle::null) argument = {.handle = Handle::null};
  }
}

// The same change to every operand, or to one member of every list, so that it passes the checks
// that compare them.
void damage_all(Call& call, Choices& choices) {
  const bool by_member =
      choices.one_in(2) && any(call.op->parameters, std::mem_fn(&Parameter::is_list));
  const size_t member = choices.below(2);
  const Choices start = choices;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    for (size_t k = 0; Tensor & tensor : call.arguments[i].tensors) {
      if (by_member && (!call.parameter(i).is_list() || k++ != member)) continue;
      choices = start;
      damage_tensor(tensor, choices);
    }
  }
}

}  // namespace

void damage(Call& call, Choices& choices) {
  const auto descriptors =
      positions_where(call, [](const Parameter& p) { return p.is_descriptor(); });
  const auto integers = positions_where(call, [](const Parameter& p) {
    return p.form == Form::integer || p.form == Form::data_type;
  });
  const size_t position = choices.among(descriptors);
  const Parameter& parameter = call.parameter(position);
  Argument& argument = call.arguments[position];
  const std::vector<Tensor*> operands = call.operands();
  const uint64_t kind = choices.below(16);
  if (kind == 15) {
    (choices.one_in(2) ? call.null_executor : call.null_workspace_size) = true;
  } else if (kind == 14 && !integers.empty()) {
    damage_integer(call.arguments[choices.among(integers)].numbers[0], choices);
  } else if (kind >= 12) {
    damage_all(call, choices);
  } else if (argument.handle != Handle::live) {
    argument.handle = choices.among({Handle::null, Handle::wrong_kind, Handle::foreign});
  } else if (!parameter.holds_tensors()) {
    damage_numbers(parameter.form, argument, choices);
  } else if (argument.tensors.empty() || (kind >= 10 && parameter.is_list())) {
    damage_list(argument.handle, argument.tensors, choices);
  } else if (kind == 9) {
    const Tensor alias = *choices.among(operands);
    choices.among(argument.tensors) = alias;
  } else {
    damage_tensor(choices.among(argument.tensors), choices);
  }
  drop_absent(call);
}

}  // namespace model
