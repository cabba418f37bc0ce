#include <cmath>

#include "model/behaviour.h"
#include "model/copies.h"

namespace model {
namespace {

enum Position : size_t { kX, kOrd, kOut };

double order_of(const Call& call) {
  return value_of(call.number(kOrd).value, call.number(kOrd).dtype);
}

bool is_undefined(const Call& call) {
  const double order = order_of(call);
  return (order < 0 || std::isinf(order)) &&
         any(call.list(kX), [](const Tensor& x) { return count(x) == 0; });
}

void choose(Generator& g) {
  const aclDataType out = g.output_dtype(g.dtype);
  for (const Dims& shape : g.list_shapes()) {
    g.add(kX, shape, g.dtype, kAny);
    g.add(kOut, g.output_shape({}), out, kDistinct);
  }
  if (g.choices.one_in(4)) {
    const double infinity = g.choices.among({INFINITY, -INFINITY});
    g.add(kOrd, Number{ACL_DOUBLE, from_double(infinity, 0, ACL_DOUBLE)});
  } else {
    g.add(kOrd, g.number(g.scalar_dtype()));
  }
  if (is_undefined(g.call)) g.call.arguments[kOrd].numbers = {integer(2)};
}

Refusals check(const Call& call, Product /*product*/) {
  const std::vector<Tensor>& x = call.list(kX);
  const std::vector<Tensor>& out = call.list(kOut);
  return Refusals()
      .when(!is_supported(call, x), kInvalid)
      .when(any(out, [](const Tensor& t) { return !can_cast(ACL_FLOAT, t.dtype); }), kInvalid)
      .when(call.number(kOrd).kind() > Kind::real || is_undefined(call), kInvalid)
      .when(dtypes_differ(x) || dtypes_differ(out) || x.size() != out.size(), kTiling)
      .when(any(out, [](const Tensor& t) { return count(t) != 1; }), kTiling);
}

Outcome run(const Call& call, Memory& memory) {
  const bool is_exact = order_of(call) == 0 || std::isinf(order_of(call));
  require_success_on_copies(
      run_on_copies(call, memory, is_exact ? Strides::do_not_matter : Strides::matter));
  return ACLNN_SUCCESS;
}

}  // namespace

const Behaviour kForeachNorm = {choose, check, run};

}  // namespace model
