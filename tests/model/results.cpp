#include "model/results.h"

#include <algorithm>

#include "model/rules.h"

namespace model {
namespace {

constexpr Wide kMostElements = 1 << 18;

void run_foreach(const Call& call, Memory& memory) {
  const bool subtracts = call.op == Operator::foreach_sub_scalar;
  const Element scalar = subtracts ? memory.read(call.tensor(1))[0] : Element{};
  for (size_t pair = 0; pair < call.arguments[0].tensors.size(); ++pair) {
    const Tensor& x = call.arguments.front().tensors[pair];
    const Tensor& out = call.arguments.back().tensors[pair];
    std::vector<Element> values = memory.read(x);
    if (subtracts) {
      const Dims places = positions(out);
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] = subtract(values[i], x.dtype, scalar, call.tensor(1).dtype);
        memory.allow_any_nan(out, places[i], values[i]);
      }
    }
    memory.write(out, values);
  }
}

aclnnStatus run_put(const Call& call, Memory& memory) {
  const Tensor& self = call.tensor(0);
  const Dims places = positions(self);
  std::vector<Element> values = memory.read(self);
  const std::vector<Element> indices = memory.read(call.tensor(1));
  const std::vector<Element> source = memory.read(call.tensor(2));
  for (const Element& element : indices) {
    const Wide index = to_integer(element, call.tensor(1).dtype);
    if (index < 0 || index >= count(self)) return ACLNN_ERR_PARAM_INVALID;
  }
  for (size_t i = 0; i < indices.size(); ++i) {
    const auto index = static_cast<size_t>(to_integer(indices[i], call.tensor(1).dtype));
    values[index] = call.accumulate ? add(values[index], source[i], self.dtype) : source[i];
    if (call.accumulate) memory.allow_any_nan(self, places[index], values[index]);
  }
  memory.write(self, values);
  return ACLNN_SUCCESS;
}

// The part of Stack's `out` that input `position` fills.
Tensor slice_of_out(const Call& call, size_t position) {
  Tensor slice = call.tensor(1);
  const auto rank = static_cast<int64_t>(slice.shape.size());
  const auto axis = static_cast<size_t>(call.dim < 0 ? call.dim + rank : call.dim);
  slice.shape[axis] = 1;
  slice.offset += static_cast<int64_t>(position) * slice.strides[axis];
  return slice;
}

void run_stack(const Call& call, Memory& memory) {
  if (count(call.tensor(1)) == 0) return;
  const std::vector<Tensor>& inputs = call.arguments[0].tensors;
  const aclDataType common = common_dtype(inputs).value_or(ACL_DT_UNDEFINED);
  std::vector<std::vector<Element>> values;
  values.reserve(inputs.size());
  for (const Tensor& input : inputs) values.push_back(memory.read(input));
  for (size_t k = 0; k < inputs.size(); ++k) {
    const Tensor slice = slice_of_out(call, k);
    if (inputs[k].dtype != common || common != slice.dtype) {
      const Dims places = positions(slice);
      for (size_t i = 0; i < places.size(); ++i) {
        values[k][i] = cast(cast(values[k][i], inputs[k].dtype, common), common, slice.dtype);
        memory.allow_any_nan(slice, places[i], values[k][i]);
      }
    }
    memory.write(slice, values[k]);
  }
}

void run_zero(const Call& call, Memory& memory) {
  const Tensor self = without_broadcast_axes(call.tensor(0));
  if (facts(self.dtype).bits != 4) {
    memory.write(self, std::vector<Element>(static_cast<size_t>(count(self))));
    return;
  }
  for (const int64_t nibble : positions(self)) {
    const Wide address = Wide{self.data} + nibble / 2;
    memory.bytes({address, address + 1})[0] &= nibble % 2 == 0 ? 0xf0 : 0x0f;
  }
}

}  // namespace

bool is_safe_to_run(const Call& call, const Memory& memory) {
  const std::vector<const Tensor*> operands = call.operands();
  return std::all_of(operands.begin(), operands.end(), [&](const Tensor* t) {
    const Wide work = call.op == Operator::zero ? count(without_broadcast_axes(*t)) : count(*t);
    return work == 0 || (work <= kMostElements && memory.find(byte_span(*t)) != nullptr);
  });
}

aclnnStatus run(const Call& call, Memory& memory) {
  switch (call.op) {
    case Operator::foreach_copy:
    case Operator::foreach_sub_scalar:
      run_foreach(call, memory);
      break;
    case Operator::put:
      return run_put(call, memory);
    case Operator::stack:
      run_stack(call, memory);
      break;
    case Operator::zero:
      run_zero(call, memory);
      break;
  }
  return ACLNN_SUCCESS;
}

}  // namespace model
