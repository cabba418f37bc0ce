// Running sums and products.
#include "cpu/dense/dense.h"
#include "cpu/scan/scan.h"
#include "ops/generated/scan.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

template <class Op>
Status check_scan(const Op& op, int64_t dim) {
  TRY(require_supported_dtype(op.plan, op.self));
  TRY(require_supported_dtype(op.plan, {"dtype"}, op.dtype));
  TRY(require_axis({"dim"}, dim, *op.self));
  return require_result(op.dtype, Extents(*op.self), op.out);
}

template <class Op>
Status run_scan(const Op& op, int64_t dim, cpu::ScanOperation operation) {
  if (op.self->empty()) return kOk;
  const size_t axis = checked_axis(dim, *op.self);
  const cpu::DenseInput terms(op.self, op.dtype);
  const cpu::DenseOutput results(op.plan, op.out, op.dtype);
  cpu::scan(operation, terms.view(), axis, results.view());
  results.finish();
  return kOk;
}

}  // namespace

Status Cumsum::check() const { return check_scan(*this, dim); }

Status Cumsum::run() const { return run_scan(*this, dim, cpu::ScanOperation::sum); }

Status Cumprod::check() const {
  if (!dim.is_real() || !dim.fits(ACL_INT64))
    return bad_index("dim is {}, but must be the number of an axis", dim);
  return check_scan(*this, dim.to_int64());
}

Status Cumprod::run() const { return run_scan(*this, dim.to_int64(), cpu::ScanOperation::product); }

}  // namespace openaclnn
