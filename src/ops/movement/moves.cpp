#include "ops/movement/moves.h"

#include "ops/rules.h"

namespace openaclnn {

Status require_cast_exists(Label label, DType from, DType to) {
  const auto is_arithmetic = [](DType dtype) { return info(dtype).type_class != TypeClass::other; };
  if (from == to || (is_arithmetic(from) && is_arithmetic(to))) return kOk;
  return unimplemented("{} needs a cast from {} to {}", label, from, to);
}

Status require_moved_result(DType dtype, const Extents& shape, const Operand& out) {
  infer_dtype(*out, dtype);
  if (out->dtype != dtype) {
    if (info(out->dtype).name != nullptr) TRY(require_cast_exists({out.name()}, dtype, out->dtype));
    TRY(require_castable(dtype, {out.name()}, out->dtype));
  }
  return require_result_shape(shape, out);
}

Status require_dtype_of(const Operand& model, const Operand& other) {
  return require_same_dtype(ACLNN_ERR_PARAM_INVALID, {other.name()}, *other, {model.name()},
                            *model);
}

Status require_single_element(const Operand& operand) {
  if (operand->count == 1) return kOk;
  return invalid("{} has {} elements, but needs exactly one", operand.name(), operand->count);
}

Status require_at_least(Label label, int64_t value, int64_t lowest) {
  return value >= lowest ? kOk : invalid("{} is {}, but must be at least {}", label, value, lowest);
}

Subview unexpanded(const View& view) {
  Subview result = view;
  for (size_t i = 0; i < view.rank && view.may_coincide; ++i) {
    if (view.axes()[i].stride == 0) result = result.narrow(i, 0, 1);
  }
  return result;
}

Subview at_least_vector(const View& view) {
  return view.rank > 0 ? Subview(view) : Subview(view).unsqueeze(0);
}

}  // namespace openaclnn
