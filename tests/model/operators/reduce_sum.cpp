#include "model/behaviour.h"
#include "model/copies.h"

namespace model {
namespace {

enum Position : size_t { kSelf, kDims, kKeepDims, kDtype, kOut };

aclDataType dtype_of(const Call& call) { return static_cast<aclDataType>(call.integer(kDtype)); }

// Without extents of 1. Empty if an axis is out of range or repeated.
std::optional<Dims> result_shape(const Call& call) {
  Dims shape = call.tensor(kSelf).shape;
  if (shape.empty()) shape = {1};  // As in PyTorch, rank 0 has the axes 0 and -1.
  const std::vector<Number>& dims = call.arguments[kDims].numbers;
  const Wide rank = std::ssize(shape);
  std::vector<bool> is_named(shape.size());
  for (const Number& number : dims) {
    const Wide dim = to_integer(number.value, number.dtype);
    if (dim < -rank || dim >= rank) return std::nullopt;
    const auto axis = static_cast<size_t>((dim + rank) % rank);
    if (is_named[axis]) return std::nullopt;
    is_named[axis] = true;
    shape[axis] = 1;
  }
  return dims.empty() ? Dims{} : without_ones(shape);
}

void choose(Generator& g) {
  const Dims shape = choose_shape(g.choices, g.recipe.budget, 12);
  g.add(kSelf, shape, g.dtype, kAny);
  const int64_t rank = std::max<int64_t>(std::ssize(shape), 1);
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (g.choices.one_in(2)) g.add(kDims, integer(g.choices.one_in(2) ? axis - rank : axis));
  }
  if (g.choices.one_in(4)) std::ranges::reverse(g.call.arguments[kDims].numbers);
  g.add(kKeepDims, integer(g.choices.one_in(2)));
  const aclDataType dtype = g.choices.one_in(3) ? g.choices.among(g.recipe.dtypes) : g.dtype;
  g.add(kDtype, integer(dtype));
  const Dims result = g.output_shape(result_shape(g.call).value_or(Dims{}));
  g.add(kOut, result, g.output_dtype(dtype), kDistinct);
}

Refusals check(const Call& call, Product /*product*/) {
  return Refusals()
      .when(!is_supported(call, call.list(kSelf)) || !is_supported(call, dtype_of(call)), kInvalid)
      .when(!can_cast(dtype_of(call), call.tensor(kOut).dtype), kInvalid)
      .when(result_shape(call) != without_ones(call.tensor(kOut).shape), kInvalid);
}

Outcome run(const Call& call, Memory& memory) {
  const bool is_exact = facts(dtype_of(call)).kind < Kind::real;
  require_success_on_copies(
      run_on_copies(call, memory, is_exact ? Strides::do_not_matter : Strides::matter));
  return ACLNN_SUCCESS;
}

}  // namespace

const Behaviour kReduceSum = {choose, check, run};

}  // namespace model
