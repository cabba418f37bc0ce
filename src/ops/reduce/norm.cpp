#include "ops/reduce/norm.h"

#include "cpu/maths/generated/reductions.h"
#include "ops/generated/reduce.h"
#include "ops/reduce/reduced_axes.h"

namespace openaclnn {
namespace {

Status check_order(Label label, const Scalar& order, const ReducedAxes& axes) {
  TRY(require_real(label, order));
  return norm_needs_elements(order.to_double()) ? axes.require_elements() : kOk;
}

Status write_norm(const Operand& self, const Scalar& order, std::span<const int64_t> dims,
                  DType dtype, const Operand& out) {
  const double p = order.to_double();
  cpu::reduce({norm_of_order(p), dtype, ReducedAxes(self, dims).set(), p}, self).write(out);
  return kOk;
}

}  // namespace

const cpu::ReduceMaths& norm_of_order(double order) {
  if (order == 0) return cpu::kNonZeroCount;
  if (order == 1) return cpu::kOneNorm;
  if (order == 2) return cpu::kTwoNorm;
  if (std::isinf(order)) return order > 0 ? cpu::kLargestMagnitude : cpu::kSmallestMagnitude;
  return cpu::kPNorm;
}

Status LinalgVectorNorm::check() const {
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  const ReducedAxes axes(self, dims, keepdim);
  TRY(axes.check(plan, dtype, out));
  return check_order({"ord"}, ord, axes);
}

Status LinalgVectorNorm::run() const { return write_norm(self, ord, dims, dtype, out); }

Status Norm::check() const {
  const ReducedAxes axes(self, dims, keepdim);
  TRY(axes.check(plan, self->dtype, out));
  return check_order({"p"}, p, axes);
}

Status Norm::run() const { return write_norm(self, p, dims, self->dtype, out); }

}  // namespace openaclnn
