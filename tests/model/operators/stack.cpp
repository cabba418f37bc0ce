#include "model/behaviour.h"

namespace model {
namespace {

enum Position : size_t { kTensors, kDim, kOut };

void choose(Generator& g) {
  Choices& choices = g.choices;
  const int64_t most = choices.among({4, 4, 20, 70});
  const int64_t inputs = choices.between(1, most);
  Dims shape = choose_shape(choices, std::max<int64_t>(g.recipe.budget / inputs, 1), 7);
  const auto rank = static_cast<int64_t>(shape.size());
  const int64_t axis = choices.one_in(3) ? rank : choices.between(0, rank);
  g.add(kDim, integer(choices.one_in(2) ? axis - rank - 1 : axis));

  const bool mixed_dtypes = choices.one_in(3);
  const bool mixed_layouts = choices.one_in(3);
  const Tensor first = g.layout(shape, g.dtype, kAny);
  aclDataType common = g.dtype;
  for (int64_t i = 0; i < inputs; ++i) {
    Tensor input = mixed_layouts && i > 0 ? g.layout(shape, g.dtype, kAny) : first;
    if (mixed_dtypes && i > 0) {
      const aclDataType other = choices.among(g.recipe.dtypes);
      if (const auto promoted = promote(common, other)) {
        input.dtype = other;
        common = *promoted;
      }
    }
    g.add(kTensors, g.place(input));
  }

  aclDataType out = choices.one_in(3) ? choices.among(g.recipe.dtypes) : common;
  if (!can_cast(common, out)) out = common;
  shape.insert(shape.begin() + axis, inputs);
  g.add(kOut, shape, out, kDistinct);
  g.computes = any(g.call.list(kTensors), [&](const Tensor& input) { return input.dtype != out; });
}

// The type that the inputs meet in, if there is one.
std::optional<aclDataType> common_dtype(const std::vector<Tensor>& tensors) {
  if (tensors.empty()) return std::nullopt;
  std::optional<aclDataType> common = tensors[0].dtype;
  for (const Tensor& tensor : tensors) {
    if (common) common = promote(*common, tensor.dtype);
  }
  return common;
}

bool is_valid(const Call& call, Product product) {
  const std::vector<Tensor>& inputs = call.list(kTensors);
  const Tensor& out = call.tensor(kOut);
  const auto is_refused = [&](const Tensor& t) {
    return !is_supported(call, t.dtype) || lacks(product, t.dtype);
  };
  if (any_operand(call, is_refused)) return false;
  const std::optional<aclDataType> common = common_dtype(inputs);
  if (!common || !can_cast(*common, out.dtype)) return false;
  Dims shape = inputs[0].shape;
  const auto rank = static_cast<int64_t>(shape.size());
  const int64_t dim = call.integer(kDim);
  if (rank > 7 || dim < -(rank + 1) || dim > rank) return false;
  if (any(inputs, [&](const Tensor& t) { return t.shape != shape; })) return false;
  shape.insert(shape.begin() + (dim < 0 ? dim + rank + 1 : dim), std::ssize(inputs));
  return out.shape == shape;
}

Refusals check(const Call& call, Product product) {
  return Refusals().when(!is_valid(call, product), kInvalid);
}

// The part of `out` that input `position` fills.
Tensor slice_of_out(const Call& call, size_t position) {
  Tensor slice = call.tensor(kOut);
  const int64_t dim = call.integer(kDim);
  const auto axis = static_cast<size_t>(dim < 0 ? dim + std::ssize(slice.shape) : dim);
  slice.shape[axis] = 1;
  slice.offset += static_cast<int64_t>(position) * slice.strides[axis];
  return slice;
}

Outcome run(const Call& call, Memory& memory) {
  if (count(call.tensor(kOut)) == 0) return ACLNN_SUCCESS;
  const std::vector<Tensor>& inputs = call.list(kTensors);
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
  return ACLNN_SUCCESS;
}

}  // namespace

const Behaviour kStack = {choose, check, run};

}  // namespace model
