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

Subview unexpanded(const View& view) {
  Subview result = view;
  for (size_t i = 0; i < view.rank && view.may_coincide; ++i) {
    if (view.axes()[i].stride == 0) result = result.narrow(i, 0, 1);
  }
  return result;
}

}  // namespace openaclnn
