// InplaceZero and ForeachZeroInplace.
#include "model/behaviour.h"

namespace model {
namespace {

void choose_tensor(Generator& g) {
  if (g.choices.one_in(8)) g.dtype = g.recipe.dtypes.back();  // More of a 4-bit type.
  g.add(0, choose_shape(g.choices, g.recipe.budget, 25), g.dtype, kAny);
  g.computes = false;
}

void choose_list(Generator& g) {
  for (const Dims& shape : g.list_shapes()) g.add(0, shape, g.dtype, kDistinct);
  g.computes = false;
}

Refusals check_tensor(const Call& call, Product product) {
  const Tensor& self = call.tensor(0);
  const bool has_small_floats = product == Product::any || product == Product::ascend_950;
  return Refusals()
      .when(!is_supported(call, self.dtype) || lacks(product, self.dtype), kInvalid)
      .when(facts(self.dtype).kind == Kind::opaque && !has_small_floats, kInvalid)
      .when(is_too_much_work(without_broadcast_axes(self)), kInvalid);
}

Refusals check_list(const Call& call, Product /*product*/) {
  return Refusals()
      .when(!is_supported(call, call.list(0)), kInvalid)
      .when(dtypes_differ(call.list(0)), kTiling);
}

void clear(const Tensor& tensor, Memory& memory) {
  if (facts(tensor.dtype).bits != 4) {
    memory.write(tensor, std::vector<Element>(static_cast<size_t>(count(tensor))));
    return;
  }
  for (const int64_t nibble : positions(tensor)) {
    const Wide address = Wide{tensor.data} + nibble / 2;
    memory.bytes({address, address + 1})[0] &= nibble % 2 == 0 ? 0xf0 : 0x0f;
  }
}

Outcome run(const Call& call, Memory& memory) {
  for (const Tensor& tensor : call.list(0)) clear(without_broadcast_axes(tensor), memory);
  return ACLNN_SUCCESS;
}

}  // namespace

const Behaviour kZero = {choose_tensor, check_tensor, run};
const Behaviour kForeachZero = {choose_list, check_list, run};

}  // namespace model
