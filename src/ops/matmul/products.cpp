// The products of dense tensors, each as a Multiplication.
#include "ops/generated/matmul.h"
#include "ops/matmul/multiplication.h"

namespace openaclnn {
namespace {

constexpr int kAnyRank = Multiplication::kAnyRank;

template <class Operator>
Multiplication::Sum plus(const Operand& addend, const Operator& op, bool over_batch = false) {
  return {addend, op.beta, op.alpha, over_batch};
}

Multiplication described(const Mm& op) {
  return {op.plan, op.self, 2, op.mat2, 2, op.out, op.cube_math_type};
}

Multiplication described(const BatchMatMul& op) {
  return {op.plan, op.self, 3, op.mat2, 3, op.out, op.cube_math_type};
}

Multiplication described(const Matmul& op) {
  return {op.plan, op.self, kAnyRank, op.mat2, kAnyRank, op.out, op.cube_math_type};
}

Multiplication described(const Mv& op) {
  return {op.plan, op.self, 2, op.vec, 1, op.out, op.cube_math_type};
}

Multiplication described(const Dot& op) { return {op.plan, op.self, 1, op.tensor, 1, op.out}; }

Multiplication described(const Addmm& op) {
  return {op.plan, op.mat1, 2, op.mat2, 2, op.out, op.cube_math_type, plus(op.self, op)};
}

Multiplication described(const InplaceAddmm& op) {
  return {op.plan, op.mat1, 2, op.mat2, 2, op.self_ref, op.cube_math_type, plus(op.self_ref, op)};
}

Multiplication described(const Addmv& op) {
  return {op.plan, op.mat, 2, op.vec, 1, op.out, op.cube_math_type, plus(op.self, op)};
}

Multiplication described(const Baddbmm& op) {
  return {op.plan, op.batch1, 3, op.batch2, 3, op.out, op.cube_math_type, plus(op.self, op)};
}

Multiplication described(const InplaceBaddbmm& op) {
  return {
      op.plan, op.batch1, 3, op.batch2, 3, op.self_ref, op.cube_math_type, plus(op.self_ref, op)};
}

Multiplication described(const Addbmm& op) {
  return {op.plan, op.batch1, 3, op.batch2, 3, op.out, op.cube_math_type, plus(op.self, op, true)};
}

Multiplication described(const InplaceAddbmm& op) {
  return {op.plan,
          op.batch1,
          3,
          op.batch2,
          3,
          op.self_ref,
          op.cube_math_type,
          plus(op.self_ref, op, true)};
}

}  // namespace

Status Mm::check() const { return described(*this).check(); }
Status Mm::run() const { return described(*this).run(); }

Status BatchMatMul::check() const { return described(*this).check(); }
Status BatchMatMul::run() const { return described(*this).run(); }

Status Matmul::check() const { return described(*this).check(); }
Status Matmul::run() const { return described(*this).run(); }

Status Mv::check() const { return described(*this).check(); }
Status Mv::run() const { return described(*this).run(); }

Status Dot::check() const { return described(*this).check(); }
Status Dot::run() const { return described(*this).run(); }

Status Addmm::check() const { return described(*this).check(); }
Status Addmm::run() const { return described(*this).run(); }

Status InplaceAddmm::check() const { return described(*this).check(); }
Status InplaceAddmm::run() const { return described(*this).run(); }

Status Addmv::check() const { return described(*this).check(); }
Status Addmv::run() const { return described(*this).run(); }

Status Baddbmm::check() const { return described(*this).check(); }
Status Baddbmm::run() const { return described(*this).run(); }

Status InplaceBaddbmm::check() const { return described(*this).check(); }
Status InplaceBaddbmm::run() const { return described(*this).run(); }

Status Addbmm::check() const { return described(*this).check(); }
Status Addbmm::run() const { return described(*this).run(); }

Status InplaceAddbmm::check() const { return described(*this).check(); }
Status InplaceAddbmm::run() const { return described(*this).run(); }

}  // namespace openaclnn
