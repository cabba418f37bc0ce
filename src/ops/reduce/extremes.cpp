// The largest and the smallest element. Those that also give its position are in ops/sort.
#include "cpu/maths/generated/reductions.h"
#include "ops/generated/reduce.h"
#include "ops/reduce/reduced_axes.h"

namespace openaclnn {
namespace {

// Either output may be absent.
struct Extremes {
  Status check(const Plan& plan) const {
    TRY(axes.check_input(plan));
    TRY(axes.require_elements());
    TRY(axes.check(plan, self->dtype, smallest));
    return axes.check(plan, self->dtype, largest);
  }

  Status run() const {
    // Both come before the first write, since an output may overlap the input.
    const auto reduce = [this](const cpu::ReduceMaths& maths, const Operand& out) {
      return cpu::reduce({maths, self->dtype, axes.set()}, out ? Views(self) : Views());
    };
    const cpu::Totals minima = reduce(cpu::kSmallestElement, smallest);
    const cpu::Totals maxima = reduce(cpu::kLargestElement, largest);
    minima.write(smallest);
    maxima.write(largest);
    return kOk;
  }

  const Operand& self;
  ReducedAxes axes;
  Operand smallest;
  Operand largest;
};

Extremes extremes(const Max& op) { return {op.self, ReducedAxes(op.self), {}, op.out}; }

Extremes extremes(const Min& op) { return {op.self, ReducedAxes(op.self), op.out, {}}; }

Extremes extremes(const Amax& op) {
  return {op.self, ReducedAxes(op.self, op.dims, op.keepdim), {}, op.out};
}

Extremes extremes(const Amin& op) {
  return {op.self, ReducedAxes(op.self, op.dims, op.keepdim), op.out, {}};
}

Extremes extremes(const Aminmax& op) {
  return {op.self, ReducedAxes(op.self, op.dims, op.keepdim), op.min_out, op.max_out};
}

Extremes extremes(const AminmaxAll& op) {
  return {op.self, ReducedAxes(op.self), op.min_out, op.max_out};
}

Extremes extremes(const AminmaxDim& op) {
  return {op.self, ReducedAxes(op.self, op.dim, op.keepdim), op.min_out, op.max_out};
}

}  // namespace

Status Max::check() const { return extremes(*this).check(plan); }
Status Max::run() const { return extremes(*this).run(); }

Status Min::check() const { return extremes(*this).check(plan); }
Status Min::run() const { return extremes(*this).run(); }

Status Amax::check() const { return extremes(*this).check(plan); }
Status Amax::run() const { return extremes(*this).run(); }

Status Amin::check() const { return extremes(*this).check(plan); }
Status Amin::run() const { return extremes(*this).run(); }

Status Aminmax::check() const { return extremes(*this).check(plan); }
Status Aminmax::run() const { return extremes(*this).run(); }

Status AminmaxAll::check() const { return extremes(*this).check(plan); }
Status AminmaxAll::run() const { return extremes(*this).run(); }

Status AminmaxDim::check() const { return extremes(*this).check(plan); }
Status AminmaxDim::run() const { return extremes(*this).run(); }

}  // namespace openaclnn
