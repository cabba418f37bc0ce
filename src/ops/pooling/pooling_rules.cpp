#include "ops/pooling/pooling_rules.h"

#include <algorithm>

#include "ops/generated/pooling.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

using spatial::Pooling;
using spatial::Slide;

Status read_planes(const Operand& self, size_t rank, spatial::Window& window) {
  window.rank = rank;
  TRY(require_rank_between(self, static_cast<int>(rank) + 1, static_cast<int>(rank) + 2));
  return read_spatial_extents(self, &Slide::input, window);
}

}  // namespace

Status find_pooling(const Operand& self, size_t rank, const PoolingKernel& kernel,
                    Pooling& pooling) {
  spatial::Window& window = pooling.window;
  TRY(read_planes(self, rank, window));
  TRY(read_per_axis(kernel.size, 1, &Slide::kernel, window));
  TRY(read_per_axis(kernel.stride.numbers.empty() ? kernel.size : kernel.stride, 1, &Slide::stride,
                    window));
  if (!kernel.padding.numbers.empty())
    TRY(read_per_axis(kernel.padding, 0, &Slide::padding, window));
  if (!kernel.dilation.numbers.empty())
    TRY(read_per_axis(kernel.dilation, 1, &Slide::dilation, window));

  if (window.taps() == INT64_MAX)
    return unimplemented("{} is {}, whose product overflows", kernel.size.name,
                         kernel.size.numbers);
  for (const Slide& slide : window.used()) {
    if (slide.padding > slide.kernel / 2) {
      return invalid("{} is {}, but may be at most half of {}, which is {}", kernel.padding.name,
                     kernel.padding.numbers, kernel.size.name, kernel.size.numbers);
    }
  }
  return count_window_positions(kernel.ceil_mode, window);
}

Status find_adaptive_pooling(const Operand& self, size_t rank, std::span<const int64_t> output_size,
                             Pooling& pooling) {
  pooling.is_adaptive = true;
  TRY(read_planes(self, rank, pooling.window));
  return read_per_axis({"outputSize", output_size}, 0, &Slide::output, pooling.window);
}

Status find_adaptive_pooling(const Operand& self, size_t rank, const Operand& grad_output,
                             Pooling& pooling) {
  pooling.is_adaptive = true;
  TRY(read_planes(self, rank, pooling.window));
  TRY(require_rank_between(grad_output, self->rank, self->rank));
  return read_spatial_extents(grad_output, &Slide::output, pooling.window);
}

Status find_windows(const MaxPool& call, size_t rank, Pooling& pooling) {
  if (call.auto_pad != 0) return unimplemented("autoPad is {}, and not 0", call.auto_pad);
  if (call.ceil_mode != 0 && call.ceil_mode != 1)
    return invalid("ceilMode is {}, but must be 0 or 1", call.ceil_mode);
  std::span pads = call.pads;
  if (pads.size() == 4) {
    if (std::ranges::count(pads, pads[0]) != 4)
      return unimplemented("pads is {}, whose four entries differ", pads);
    pads = pads.first(1);
  }
  const PoolingKernel kernel{{"kernel", call.kernel},
                             {"strides", call.strides},
                             {"pads", pads},
                             {"dilations", call.dilations},
                             call.ceil_mode == 1};
  return find_pooling(call.self, rank, kernel, pooling);
}

Extents pooled_shape(const Operand& self, const Pooling& pooling) {
  return with_spatial_extents(Extents(*self), &Slide::output, pooling.window);
}

Status check_pooled(const Plan& plan, const Operand& self, const Pooling& pooling,
                    const Operand& out) {
  TRY(require_supported_dtype(plan, self));
  return require_result(self->dtype, pooled_shape(self, pooling), out);
}

Status check_pooling_gradient(const Plan& plan, const Operand& grad_output, const Operand& self,
                              const Pooling& pooling, const Operand& out) {
  TRY(require_supported_dtype(plan, grad_output));
  TRY(require_supported_dtype(plan, self));
  TRY(require_shape(grad_output, pooled_shape(self, pooling)));
  return require_result(grad_output->dtype, Extents(*self), out);
}

}  // namespace openaclnn
