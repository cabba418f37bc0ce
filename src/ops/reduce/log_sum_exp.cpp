#include <cmath>

#include "cpu/dense/dense.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "cpu/maths/generated/elementary.h"
#include "cpu/maths/generated/reductions.h"
#include "ops/generated/reduce.h"
#include "ops/reduce/reduced_axes.h"

namespace openaclnn {

Status LogSumExp::check() const {
  const DType result = is_float(self->dtype) ? self->dtype : ACL_FLOAT;
  return ReducedAxes(self, dims, keepdim).check(plan, result, out);
}

Status LogSumExp::run() const {
  const ReducedAxes axes(self, dims);
  const DType computed = cpu::computed_type(self->dtype);

  // With the largest element taken off, no exponential overflows. An infinity would leave NaN.
  cpu::Totals shifts = cpu::reduce({cpu::kLargestElement, computed, axes.set()}, self);
  for (cpu::Total& shift : shifts.all()) {
    if (std::isinf(shift.real)) shift.real = 0;
  }
  const cpu::Temporary shifted_by(computed, axes.result_shape(true));
  shifts.write(shifted_by);

  const cpu::Temporary terms(computed, Extents(*self));
  cpu::map(cpu::kSubTT, computed, {self, shifted_by}, terms);
  cpu::map(cpu::kExpT, computed, {terms}, terms);

  cpu::Totals sums = cpu::reduce({cpu::kSum, computed, axes.set()}, terms);
  for (size_t i = 0; cpu::Total & sum : sums.all())
    sum.real = std::log(sum.real) + shifts.all()[i++].real;
  sums.write(out);
  return kOk;
}

}  // namespace openaclnn
