// The element of a given rank.
#include <limits>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "ops/generated/sort.h"
#include "ops/rules.h"
#include "ops/sort/selection.h"

namespace openaclnn {
namespace {

template <class Op>
SortSelection ranked_selection(const Op& op, cpu::Selector::Rule rule, int64_t k = 0) {
  const cpu::Selector selector{rule, cpu::SortOrder::ascending, k};
  return {op.plan, *op.self, op.dim, selector, op.values, op.indices, op.keepdim};
}

SortSelection selection(const Kthvalue& op) {
  return ranked_selection(op, cpu::Selector::kth, op.k);
}

SortSelection selection(const MedianDim& op) { return ranked_selection(op, cpu::Selector::median); }

SortSelection selection(const NanMedianDim& op) {
  return ranked_selection(op, cpu::Selector::median_of_numbers);
}

Status check_median_of_all(const Plan& plan, const Operand& self, const Operand& out) {
  TRY(require_supported_dtype(plan, self));
  if (self->empty() && !is_float(self->dtype))
    return invalid("self is empty, so its median is NaN, which {} cannot hold", self->dtype);
  return require_result(self->dtype, {}, out);
}

Status write_median_of_all(const Plan& plan, const Operand& self, cpu::Selector::Rule rule,
                           const Operand& out) {
  if (self->empty()) {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    cpu::fill(*out, Scalar(&nan, ACL_DOUBLE));
    return kOk;
  }
  const cpu::DenseInput dense(self);
  return SortSelection{plan, dense.view().reshape({self->count}), 0, {rule}, out, {}}.run();
}

}  // namespace

Status Kthvalue::check() const { return selection(*this).check(); }
Status Kthvalue::run() const { return selection(*this).run(); }

Status MedianDim::check() const { return selection(*this).check(); }
Status MedianDim::run() const { return selection(*this).run(); }

Status NanMedianDim::check() const { return selection(*this).check(); }
Status NanMedianDim::run() const { return selection(*this).run(); }

Status Median::check() const { return check_median_of_all(plan, self, out); }
Status Median::run() const { return write_median_of_all(plan, self, cpu::Selector::median, out); }

Status NanMedian::check() const { return check_median_of_all(plan, self, out); }
Status NanMedian::run() const {
  return write_median_of_all(plan, self, cpu::Selector::median_of_numbers, out);
}

}  // namespace openaclnn
