// ForeachNonFiniteCheckAndUnscale.
#include <cmath>

#include "model/behaviour.h"
#include "model/copies.h"

namespace model {
namespace {

enum Position : size_t { kGrads, kFoundInf, kInvScale };

bool is_finite(const Element& element, aclDataType type) {
  return std::isfinite(to_double(element, type));
}

// Almost any long run of generated numbers has an infinity, which would hide a missed one.
void keep_finite(Generator& g, Memory& memory) {
  const std::vector<Tensor>& grads = g.call.list(kGrads);
  const uint64_t spoilt = g.choices.below(2 * grads.size() + 1);
  for (size_t i = 0; i < grads.size(); ++i) {
    std::vector<Element> values = memory.read(grads[i]);
    for (Element& value : values) {
      if (!is_finite(value, g.dtype)) value = {};
    }
    if (i == spoilt && !values.empty()) {
      const double bad = g.choices.among({INFINITY, -INFINITY, NAN});
      g.choices.among(values) = from_double(bad, 0, g.dtype);
    }
    memory.write(grads[i], values);
  }
}

void choose(Generator& g) {
  for (const Dims& shape : g.list_shapes()) g.add(kGrads, shape, g.dtype, kDistinct);
  g.add(kFoundInf, g.output_shape({}), ACL_FLOAT, kDistinct);
  g.add(kInvScale, g.output_shape({}), ACL_FLOAT, kAny);
  if (!g.choices.one_in(4)) g.fill = [&g](Memory& memory) { keep_finite(g, memory); };
}

Refusals check(const Call& call, Product /*product*/) {
  Refusals refusals;
  for (const size_t single : {kFoundInf, kInvScale}) {
    refusals.when(call.tensor(single).dtype != ACL_FLOAT, kInvalid)
        .when(count(call.tensor(single)) != 1, kTiling);
  }
  return refusals.when(!is_supported(call, call.list(kGrads)), kInvalid)
      .when(dtypes_differ(call.list(kGrads)), kTiling);
}

Outcome run(const Call& call, Memory& memory) {
  const auto holds_flag = [&](const Tensor& grad) {
    return spans_meet(grad, call.tensor(kFoundInf));
  };
  if (any(call.list(kGrads), holds_flag)) return std::nullopt;  // Either may be written last.
  const std::vector<Element> factor = memory.read(call.tensor(kInvScale));
  const bool found = any(call.list(kGrads), [&](const Tensor& grad) {
    return any(memory.read(grad), [&](const Element& e) { return !is_finite(e, grad.dtype); });
  });
  for (const Tensor& grad : call.list(kGrads)) {
    Copies copies;
    const Tensor copy = copies.dense(grad.dtype, grad.shape, memory.read(grad));
    const Tensor flag = copies.dense(ACL_FLOAT, {}, {});
    const Tensor scale = copies.dense(ACL_FLOAT, {}, factor);
    require_success_on_copies(
        copies.run({call.op, {{.tensors = {copy}}, {.tensors = {flag}}, {.tensors = {scale}}}}));
    memory.write_computed(grad, copies.read(copy));
  }
  if (found) memory.write(call.tensor(kFoundInf), {from_double(1, 0, ACL_FLOAT)});
  return ACLNN_SUCCESS;
}

}  // namespace

const Behaviour kForeachUnscale = {choose, check, run};

}  // namespace model
