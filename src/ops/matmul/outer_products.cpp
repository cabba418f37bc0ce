// Outer products. They sum nothing, so they are elementwise in a column and a row.
#include "core/subview.h"
#include "cpu/dense/assign.h"
#include "cpu/dense/temporary.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "ops/generated/matmul.h"
#include "ops/matmul/multiplication.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Status require_vectors(const Plan& plan, const Operand& column, const Operand& row) {
  for (const Operand& vector : {column, row}) {
    TRY(require_supported_dtype(plan, vector));
    TRY(require_rank_between(vector, 1, 1));
  }
  return kOk;
}

DType type_of_outer_product(const Operand& column, const Operand& row) {
  return promote(column->dtype, row->dtype).value_or(ACL_FLOAT);
}

template <class Op>
DType type_of_update(const Op& op, const Operand& addend) {
  return promote(type_of_outer_product(op.vec1, op.vec2), addend->dtype).value_or(ACL_FLOAT);
}

template <class Op>
Status check_update(const Op& op, const Operand& addend, const Operand& out) {
  TRY(require_supported_dtype(op.plan, addend));
  TRY(require_vectors(op.plan, op.vec1, op.vec2));
  const Extents shape{op.vec1->count, op.vec2->count};
  TRY(addend.parameter == out.parameter ? require_shape(addend, shape)
                                        : require_broadcastable_to(addend, shape));
  const DType type = type_of_update(op, addend);
  TRY(require_coefficient("beta", op.beta, type));
  TRY(require_coefficient("alpha", op.alpha, type));
  return require_result(type, shape, out);
}

template <class Op>
Status run_update(const Op& op, const Operand& addend, const Operand& out) {
  if (out->empty()) return kOk;
  DType type = type_of_update(op, addend);
  if (type == ACL_FLOAT16 || type == ACL_BF16) type = ACL_FLOAT;

  const cpu::Temporary scaled(type, Extents(*addend));
  if (op.beta.to_double() == 0) {
    cpu::fill_with_zeros(scaled);
  } else {
    cpu::map(cpu::kMulTS, type, {addend, op.beta}, scaled);
  }
  const Subview column = Subview(*op.vec1).unsqueeze(1);
  cpu::map(cpu::kAddcmulTTTS, type, {scaled, column, op.vec2, op.alpha}, out);
  return kOk;
}

}  // namespace

Status Ger::check() const {
  TRY(require_vectors(plan, self, vec2));
  return require_result(type_of_outer_product(self, vec2), {self->count, vec2->count}, out);
}

Status Ger::run() const {
  const Subview column = Subview(*self).unsqueeze(1);
  cpu::map(cpu::kMulTT, type_of_outer_product(self, vec2), {column, vec2}, out);
  return kOk;
}

Status Addr::check() const { return check_update(*this, self, out); }
Status Addr::run() const { return run_update(*this, self, out); }

Status InplaceAddr::check() const { return check_update(*this, self_ref, self_ref); }
Status InplaceAddr::run() const { return run_update(*this, self_ref, self_ref); }

}  // namespace openaclnn
