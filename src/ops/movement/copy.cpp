// InplaceCopy and Cast.
#include "cpu/dense/assign.h"
#include "cpu/dense/temporary.h"
#include "ops/generated/movement.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {

Status InplaceCopy::check() const {
  TRY(require_supported_dtype(plan, self_ref));
  TRY(require_supported_dtype(plan, src));
  TRY(require_cast_exists({"src"}, src->dtype, self_ref->dtype));
  if (same_shape_but_for_ones(src->axes(), self_ref->axes())) return kOk;
  return require_broadcastable_to(src, Extents(*self_ref));
}

Status InplaceCopy::run() const {
  cpu::assign(*src, *self_ref);
  return kOk;
}

Status Cast::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  TRY(require_cast_exists({"self"}, self->dtype, dtype));
  return require_moved_result(dtype, Extents(*self), out);
}

Status Cast::run() const {
  if (dtype == out->dtype || dtype == self->dtype) {
    cpu::assign(*self, *out);
  } else {
    const cpu::Temporary result(dtype, Extents(*self));
    cpu::assign(*self, result);
    cpu::assign(result, *out);
  }
  return kOk;
}

}  // namespace openaclnn
