#include "cpu/maths/generated/reductions.h"
#include "cpu/reduce/reduce.h"
#include "ops/generated/reduce.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Status find_reduced(std::span<const int64_t> dims, const View& input, cpu::AxisSet& axes) {
  axes = cpu::kAllAxes;
  return dims.empty() ? kOk : find_axes("dims", dims, input, axes);
}

}  // namespace

Status ReduceSum::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  cpu::AxisSet axes = 0;
  TRY(find_reduced(dims, *self, axes));

  Extents shape;
  for (size_t i = 0; i < self->rank; ++i) {
    const bool is_kept = (axes >> i & 1) == 0;
    if (is_kept || keep_dims) shape.push_back(is_kept ? self->axes()[i].extent : 1);
  }
  return require_result(dtype, shape, out);
}

Status ReduceSum::run() const {
  cpu::AxisSet axes = 0;
  TRY(find_reduced(dims, *self, axes));
  cpu::reduce({cpu::kSum, dtype, axes}, self).write(out);
  return kOk;
}

}  // namespace openaclnn
