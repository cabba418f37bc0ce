#include "support/damage.h"

#include "openaclnn/openaclnn.h"
#include "support/extremes.h"

namespace fuzz {
namespace {

using model::Choices;
using model::Handle;
using model::Tensor;

constexpr size_t kMaxRank = OPENACLNN_MAX_RANK;

Handle choose_bad_handle(Choices& choices) {
  return choices.among({Handle::null, Handle::destroyed, Handle::wrong_kind, Handle::foreign});
}

// Off by one, or anything.
void damage_number(int64_t& number, Choices& choices) {
  number = choices.one_in(2) ? choose_integer(choices)
                             : static_cast<int64_t>(model::Wide{number} + choices.among({1, -1}));
}

void damage_one_of(model::Dims& dims, Choices& choices) {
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
  switch (choices.below(12)) {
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
      // An operator's own types get past its first check.
      tensor.dtype =
          choices.one_in(2)
              ? choose_dtype(choices)
              : choices.among({ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32, ACL_UINT16, ACL_BOOL});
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
                                         : model::row_major(tensor.shape);
      return;
    case 10:
      return damage_address(tensor, choices);
    default:
      tensor.handle = choose_bad_handle(choices);
  }
}

void damage_list(model::Argument& list, Choices& choices) {
  if (list.tensors.empty() || choices.one_in(4)) {
    list.list_handle = choose_bad_handle(choices);
  } else if (choices.one_in(2)) {
    list.tensors.resize(choices.below(list.tensors.size()));
  } else {
    list.tensors.push_back(Tensor(choices.among(list.tensors)));
  }
}

// The same change to every operand, so that it passes the checks that compare them.
void damage_all(model::Call& call, Choices& choices) {
  Choices start = choices;
  for (Tensor* tensor : call.operands()) {
    choices = start;
    damage_tensor(*tensor, choices);
  }
}

}  // namespace

void damage(model::Call& call, Choices& choices) {
  const size_t position = choices.below(call.arguments.size());
  model::Argument& argument = call.arguments[position];
  const bool is_list = signature(call.op).parameters[position].is_list;
  const std::vector<Tensor*> operands = call.operands();
  const uint64_t kind = choices.below(16);
  if (kind == 15) {
    (choices.one_in(2) ? call.null_executor : call.null_workspace_size) = true;
  } else if (kind == 14 && call.op == model::Operator::stack) {
    damage_number(call.dim, choices);
  } else if (kind >= 12) {
    damage_all(call, choices);
  } else if (argument.tensors.empty() || (kind >= 10 && is_list)) {
    damage_list(argument, choices);
  } else if (kind == 9) {
    const Tensor alias = *choices.among(operands);
    choices.among(argument.tensors) = alias;
  } else {
    damage_tensor(choices.among(argument.tensors), choices);
  }
}

}  // namespace fuzz
