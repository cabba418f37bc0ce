// ForeachCopy and ForeachSubScalar, whose pages differ in little but the scalar.
#include "model/behaviour.h"

namespace model {
namespace {

bool subtracts(const Call& call) { return !call.parameter(1).is_list(); }

aclDataType scalar_dtype_for(aclDataType x) { return x == ACL_BF16 ? ACL_FLOAT : x; }

Tensor choose_partner(Generator& g, const Tensor& x) {
  if (g.overlaps && g.choices.one_in(3)) {
    Tensor out = g.shifted_copy_of_earlier();
    if (count(out) >= count(x) && (count(out) == 0 || !may_coincide(out))) return out;
  }
  Dims shape = g.choices.one_in(5) ? choose_reshape(g.choices, x.shape) : x.shape;
  if (!shape.empty() && g.choices.one_in(8)) {
    const int64_t growth = g.choices.between(1, 3);
    g.choices.among(shape) += growth;
  }
  return g.place(g.layout(shape, g.dtype, kDistinct));
}

void choose(Generator& g) {
  const int64_t pairs = g.list_length();
  const bool in_place = g.choices.one_in(8);
  for (int64_t pair = 0; pair < pairs; ++pair) {
    const int64_t share = std::max<int64_t>(g.recipe.budget / pairs, 1);
    const Dims shape = choose_shape(g.choices, share, 8);
    Tensor x = g.place(g.layout(shape, g.dtype, in_place ? kDistinct : kAny));
    if (g.overlaps && !in_place && g.choices.one_in(4)) {
      // Outputs may be larger than their inputs, so an unchecked chain would grow exponentially.
      if (Tensor earlier = g.shifted_copy_of_earlier(); count(earlier) <= share) x = earlier;
    }
    g.add(0, x);
    g.add(g.call.arguments.size() - 1, in_place ? x : choose_partner(g, x));
  }
  g.computes = subtracts(g.call);
  if (subtracts(g.call)) {
    g.add(1, Dims(g.choices.one_in(4) ? g.choices.below(9) : 0, 1), scalar_dtype_for(g.dtype),
          kAny);
  }
}

aclnnStatus first_refusal(const Call& call, Product product) {
  const std::vector<Tensor>& x = call.arguments.front().tensors;
  const std::vector<Tensor>& out = call.arguments.back().tensors;
  const Tensor* scalar = subtracts(call) ? &call.tensor(1) : nullptr;

  // A product that lacks the operator refuses empty lists too.
  if (!is_among(product, {Product::any, Product::a2, Product::a3}) &&
      (scalar || product != Product::ascend_950)) {
    return kInvalid;
  }
  if (any_operand(call, [&](const Tensor& t) { return !is_supported(call, t.dtype); })) {
    return kInvalid;
  }
  if (scalar && scalar->dtype == ACL_BF16) return kInvalid;
  if (!x.empty() && !out.empty() && x[0].dtype != out[0].dtype) return kInvalid;
  if (scalar && !x.empty() && scalar->dtype != scalar_dtype_for(x[0].dtype)) return kInvalid;
  if (dtypes_differ(x) || dtypes_differ(out)) return kTiling;
  if (x.size() != out.size()) return scalar ? kTiling : kInvalid;
  if (any_operand(call, has_rank_above_8)) return kTiling;
  if (scalar && count(*scalar) != 1) return kTiling;
  for (size_t i = 0; i < x.size(); ++i) {
    if (count(out[i]) < count(x[i])) return kTiling;
  }
  return 0;
}

Refusals check(const Call& call, Product product) {
  const aclnnStatus status = first_refusal(call, product);
  return Refusals().when(status != 0, status);
}

Outcome run(const Call& call, Memory& memory) {
  const Element scalar = subtracts(call) ? memory.read(call.tensor(1))[0] : Element{};
  for (size_t pair = 0; pair < call.list(0).size(); ++pair) {
    const Tensor& x = call.arguments.front().tensors[pair];
    const Tensor& out = call.arguments.back().tensors[pair];
    std::vector<Element> values = memory.read(x);
    if (subtracts(call)) {
      const Dims places = positions(out);
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] = subtract(values[i], x.dtype, scalar, call.tensor(1).dtype);
        memory.allow_any_nan(out, places[i], values[i]);
      }
    }
    memory.write(out, values);
  }
  return ACLNN_SUCCESS;
}

}  // namespace

const Behaviour kForeachCopyOrSubScalar = {choose, check, run};

}  // namespace model
