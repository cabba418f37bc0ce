// The mean and the variance.
#include <cmath>
#include <limits>

#include "cpu/dense/dense.h"
#include "cpu/maths/generated/reductions.h"
#include "ops/generated/reduce.h"
#include "ops/reduce/reduced_axes.h"

namespace openaclnn {
namespace {

cpu::Totals means_of(const Operand& self, const ReducedAxes& axes, DType dtype) {
  return cpu::reduce({cpu::kAverage, dtype, axes.set(), static_cast<double>(axes.terms())}, self);
}

struct Spread {
  enum Measure : uint8_t { variance, standard_deviation };

  template <class Op>
  Spread(const Op& op, Measure wanted, const Operand& spread, const Operand& mean = {})
      : self(op.self),
        axes(op.self, op.dims, op.keepdim),
        correction(op.correction),
        measure(wanted),
        spread_out(spread),
        mean_out(mean) {}

  Status check(const Plan& plan) const {
    TRY(axes.check(plan, self->dtype, spread_out));
    return axes.check(plan, self->dtype, mean_out);
  }

  // A second pass sums the squared deviations, so that a large mean cancels nothing.
  Status run() const {
    const cpu::Totals means = means_of(self, axes, self->dtype);
    const auto terms = static_cast<double>(axes.terms());
    const double freedom = self->empty() ? std::numeric_limits<double>::quiet_NaN()
                                         : std::max(terms - static_cast<double>(correction), 0.0);
    cpu::Totals spreads =
        cpu::reduce({cpu::kVariance, self->dtype, axes.set(), freedom, means.all().data()}, self);
    if (measure == standard_deviation) {
      for (cpu::Total& total : spreads.all()) total.real = std::sqrt(total.real);
    }
    spreads.write(spread_out);
    means.write(mean_out);
    return kOk;
  }

  const Operand& self;
  ReducedAxes axes;
  int64_t correction;
  Measure measure;
  Operand spread_out;
  Operand mean_out;  // It may be absent.
};

Spread spread(const VarCorrection& op) { return {op, Spread::variance, op.out}; }
Spread spread(const VarMean& op) { return {op, Spread::variance, op.var_out, op.mean_out}; }
Spread spread(const Std& op) { return {op, Spread::standard_deviation, op.out}; }
Spread spread(const StdMeanCorrection& op) {
  return {op, Spread::standard_deviation, op.std_out, op.mean_out};
}

}  // namespace

Status Mean::check() const {
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  if (!is_float(dtype))
    return bad_type("dtype is {}, but a mean needs a floating-point type", dtype);
  return ReducedAxes(self, dims, keepdim).check(plan, dtype, out);
}

Status Mean::run() const {
  // Unlike its sum, PyTorch's mean does not first narrow the elements to 16 bits.
  means_of(self, ReducedAxes(self, dims), cpu::computed_type(dtype)).write(out);
  return kOk;
}

Status VarCorrection::check() const { return spread(*this).check(plan); }
Status VarCorrection::run() const { return spread(*this).run(); }

Status VarMean::check() const { return spread(*this).check(plan); }
Status VarMean::run() const { return spread(*this).run(); }

Status Std::check() const { return spread(*this).check(plan); }
Status Std::run() const { return spread(*this).run(); }

Status StdMeanCorrection::check() const { return spread(*this).check(plan); }
Status StdMeanCorrection::run() const { return spread(*this).run(); }

}  // namespace openaclnn
