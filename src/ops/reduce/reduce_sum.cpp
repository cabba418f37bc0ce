#include <array>

#include "cpu/maths/generated/reductions.h"
#include "cpu/reduce/reduce.h"
#include "ops/generated/reduce.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Status find_axes(std::span<const int64_t> dims, const View& input, cpu::AxisSet& axes) {
  axes = dims.empty() ? cpu::kAllAxes : 0;
  for (Label label{"dims", 0}; const int64_t dim : dims) {
    size_t axis = 0;
    TRY(find_axis(label, dim, input, axis));
    if ((axes >> axis & 1) != 0) return invalid("{} names axis {} a second time", label, axis);
    axes |= cpu::AxisSet{1} << axis;
    ++label.position;
  }
  return kOk;
}

}  // namespace

Status ReduceSum::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  TRY(require_castable(dtype, {"out"}, out->dtype));
  cpu::AxisSet axes = 0;
  TRY(find_axes(dims, *self, axes));

  std::array<Axis, kMaxRank> shape{};
  size_t rank = 0;
  for (size_t i = 0; i < self->rank; ++i) {
    const bool is_kept = (axes >> i & 1) == 0;
    if (is_kept || keep_dims) shape[rank++].extent = is_kept ? self->axes()[i].extent : 1;
  }
  return require_result_shape(ACLNN_ERR_PARAM_INVALID, {shape.data(), rank}, {"out"}, *out);
}

Status ReduceSum::run() const {
  cpu::AxisSet axes = 0;
  TRY(find_axes(dims, *self, axes));
  cpu::reduce({cpu::kSum, dtype, axes}, self).write(out);
  return kOk;
}

}  // namespace openaclnn
