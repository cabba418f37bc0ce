// Sums and products, and the same of truth values.
#include "cpu/dense/temporary.h"
#include "cpu/maths/generated/reductions.h"
#include "ops/generated/reduce.h"
#include "ops/reduce/reduced_axes.h"

namespace openaclnn {
namespace {

Status check_total(const Plan& plan, const ReducedAxes& axes, DType dtype, const Operand& out) {
  TRY(axes.check_input(plan));
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  return axes.check(plan, dtype, out);
}

Status write_total(const cpu::ReduceMaths& maths, const Operand& self, const ReducedAxes& axes,
                   DType dtype, const Operand& out) {
  cpu::reduce({maths, dtype, axes.set()}, self).write(out);
  return kOk;
}

}  // namespace

Status ReduceSum::check() const {
  return check_total(plan, ReducedAxes(self, dims, keep_dims), dtype, out);
}

Status ReduceSum::run() const {
  return write_total(cpu::kSum, self, ReducedAxes(self, dims), dtype, out);
}

Status ReduceNansum::check() const {
  return check_total(plan, ReducedAxes(self, dims, keepdim), dtype, out);
}

Status ReduceNansum::run() const {
  if (!is_float(self->dtype) || is_float(dtype)) {
    return write_total(cpu::kSumOfNumbers, self, ReducedAxes(self, dims), dtype, out);
  }
  // The cast to an integer would turn NaN into a number, so it is first replaced with 0.
  const cpu::Temporary numbers(self->dtype, Extents(*self));
  cpu::reduce({cpu::kSumOfNumbers, self->dtype, cpu::AxisSet{0}}, self).write(numbers);
  cpu::reduce({cpu::kSum, dtype, ReducedAxes(self, dims).set()}, numbers).write(out);
  return kOk;
}

Status Prod::check() const { return check_total(plan, ReducedAxes(self), dtype, out); }

Status Prod::run() const { return write_total(cpu::kProduct, self, ReducedAxes(self), dtype, out); }

Status ProdDim::check() const { return check_total(plan, {self, dim, keepdim}, dtype, out); }

Status ProdDim::run() const {
  return write_total(cpu::kProduct, self, {self, dim, keepdim}, dtype, out);
}

Status Any::check() const { return ReducedAxes(self, dims, keepdim).check(plan, ACL_BOOL, out); }

Status Any::run() const {
  return write_total(cpu::kSum, self, ReducedAxes(self, dims), ACL_BOOL, out);
}

Status All::check() const { return ReducedAxes(self, dims, keepdim).check(plan, ACL_BOOL, out); }

Status All::run() const {
  return write_total(cpu::kSmallestElement, self, ReducedAxes(self, dims), ACL_BOOL, out);
}

}  // namespace openaclnn
