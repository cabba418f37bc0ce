#include "cpu/convolution/convolution.h"

#include <optional>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/maths/generated/reductions.h"
#include "cpu/reduce/reduce.h"
#include "ops/generated/convolution.h"
#include "ops/matmul/cube_math.h"
#include "ops/rules.h"
#include "ops/spatial/window_rules.h"

namespace openaclnn {
namespace {

using spatial::ConvolutionShape;
using spatial::Slide;
using spatial::Unknown;

Status require_same_arithmetic(const Plan& plan, const Operand& input, const Operand& other) {
  constexpr DTypeSet kSummedInFloat = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};
  TRY(require_supported_dtype(plan, other));
  if (!other || (kSummedInFloat.contains(input->dtype) && kSummedInFloat.contains(other->dtype)))
    return kOk;
  return require_dtype_of(input, other);
}

Status find_channels(const View& input, const View& weight, bool transposed, int64_t groups,
                     ConvolutionShape& shape) {
  const Extents extents(weight);
  if (weight.empty()) return unimplemented("weight has shape {}, and so is empty", extents);
  if (groups < 1 || extents[0] % groups != 0) {
    return invalid("groups is {}, but must be a positive divisor of weight's first extent, {}",
                   groups, extents[0]);
  }
  shape.batch = input.axes()[0].extent;
  shape.groups = groups;
  shape.image_channels = extents[1];
  shape.feature_channels = extents[0] / groups;
  const int64_t needed = transposed ? extents[0] : extents[1] * groups;
  if (input.axes()[1].extent == needed) return kOk;
  return invalid("input has {} channels, but a weight of shape {} in {} groups needs {}",
                 input.axes()[1].extent, extents, groups, needed);
}

// The result of a transposed convolution is the image, which several extents would fit. Each
// `padding` of `extra` chooses among them.
Status find_image_extents(const spatial::Window& extra, spatial::Window& window) {
  for (size_t axis = 0; axis < window.rank; ++axis) {
    Slide& slide = window.used()[axis];
    const int64_t added = extra.used()[axis].padding;
    if (const int64_t limit = std::max(slide.stride, slide.dilation); added >= limit) {
      return invalid(
          "outputPadding is {} on spatial axis {}, but must be below the larger of "
          "stride and dilation, {}",
          added, axis, limit);
    }
    slide.input = (slide.output - 1) * slide.stride - 2 * slide.padding + slide.reach() + added;
    if (slide.input < 1)
      return invalid("padding is {} on spatial axis {}, which leaves no result", slide.padding,
                     axis);
    if (slide.input > spatial::kLargestExtent) {
      return unimplemented("the result has extent {} on spatial axis {}, which is over {}",
                           slide.input, axis, spatial::kLargestExtent);
    }
  }
  return kOk;
}

// For the convolution and for its gradient.
template <class Call>
Status find_shape(const Call& call, ConvolutionShape& shape) {
  TRY(require_supported_dtype(call.plan, call.input));
  TRY(require_same_arithmetic(call.plan, call.input, call.weight));
  TRY(require_cube_math_type(call.cube_math_type));
  TRY(require_rank_between(call.input, 3, 5));
  TRY(require_rank_between(call.weight, call.input->rank, call.input->rank));
  TRY(find_channels(*call.input, *call.weight, call.transposed, call.groups, shape));

  spatial::Window& window = shape.window;
  window.rank = call.input->rank - 2U;
  spatial::Window extra = window;
  TRY(read_spatial_extents(call.input, call.transposed ? &Slide::output : &Slide::input, window));
  TRY(read_spatial_extents(call.weight, &Slide::kernel, window));
  TRY(read_per_axis({"stride", call.stride}, 1, &Slide::stride, window));
  TRY(read_per_axis({"padding", call.padding}, 0, &Slide::padding, window));
  TRY(read_per_axis({"dilation", call.dilation}, 1, &Slide::dilation, window));
  if (!call.transposed) return count_window_positions(false, window);
  TRY(read_per_axis({"outputPadding", call.output_padding}, 0, &Slide::padding, extra));
  return find_image_extents(extra, window);
}

Extents convolved_shape(const View& input, bool transposed, const ConvolutionShape& shape) {
  Extents extents(input);
  extents[1] = shape.groups * (transposed ? shape.image_channels : shape.feature_channels);
  return with_spatial_extents(extents, transposed ? &Slide::input : &Slide::output, shape.window);
}

DType convolved_type(const View& input, const View& weight) {
  return input.dtype == weight.dtype ? input.dtype : ACL_FLOAT;
}

// Which tensor to compute. A gradient takes the place of the tensor that it belongs to.
enum class Wanted : uint8_t { input, weight, result };

auto prepare(const ConvolutionShape& shape, bool transposed, Wanted wanted, const View& input,
             const View& weight, const View& result, const std::byte* bias = nullptr) {
  const Unknown unknown = wanted == Wanted::weight                  ? Unknown::weight
                          : (wanted == Wanted::input) != transposed ? Unknown::image
                                                                    : Unknown::features;
  return spatial::prepare_convolution(
      {shape, unknown, transposed ? result : input, weight, transposed ? input : result, bias});
}

}  // namespace

Status Convolution::check() const {
  ConvolutionShape shape;
  TRY(find_shape(*this, shape));
  const Extents result = convolved_shape(*input, transposed, shape);
  TRY(require_same_arithmetic(plan, input, bias));
  TRY(require_shape(bias, {result[1]}));
  return require_result(convolved_type(*input, *weight), result, out);
}

Status Convolution::run() const {
  if (out->empty()) return kOk;
  ConvolutionShape shape;
  TRY(find_shape(*this, shape));
  const cpu::DenseInput x(input);
  const cpu::DenseInput w(weight);
  const cpu::DenseInput b(bias, input->size > sizeof(float) ? input->dtype : ACL_FLOAT);
  const cpu::DenseOutput y(plan, out, convolved_type(*input, *weight));
  prepare(shape, transposed, Wanted::result, x.view(), w.view(), y.view(), b.elements())->run();
  y.finish();
  return kOk;
}

Status ConvolutionBackward::check() const {
  ConvolutionShape shape;
  TRY(find_shape(*this, shape));
  const Extents result = convolved_shape(*input, transposed, shape);
  TRY(require_same_arithmetic(plan, input, grad_output));
  TRY(require_shape(grad_output, result));
  TRY(require_output_mask(output_mask));
  const Extents bias_shape = {result[1]};
  if (output_mask[2] && !bias_sizes.empty() && !std::ranges::equal(bias_sizes, bias_shape))
    return invalid("biasSizes is {}, but the bias has shape {}", bias_sizes, bias_shape);
  TRY(require_gradient(output_mask, 0, input->dtype, Extents(*input), grad_input));
  TRY(require_gradient(output_mask, 1, weight->dtype, Extents(*weight), grad_weight));
  return require_gradient(output_mask, 2, grad_output->dtype, bias_shape, grad_bias);
}

Status ConvolutionBackward::run() const {
  ConvolutionShape shape;
  TRY(find_shape(*this, shape));
  if (shape.batch == 0) {
    if (output_mask[1]) cpu::fill_with_zeros(*grad_weight);
    if (output_mask[2]) cpu::fill_with_zeros(*grad_bias);
    return kOk;
  }

  const cpu::DenseInput dy(grad_output);
  std::optional<cpu::DenseInput> x, w;
  std::optional<cpu::DenseOutput> dx, dw;
  std::unique_ptr<spatial::PreparedConvolution> for_input, for_weight;
  std::optional<cpu::Totals> db;
  if (output_mask[0]) {
    for_input =
        prepare(shape, transposed, Wanted::input, dx.emplace(plan, grad_input, input->dtype).view(),
                w.emplace(weight).view(), dy.view());
  }
  if (output_mask[1]) {
    for_weight = prepare(shape, transposed, Wanted::weight, x.emplace(input).view(),
                         dw.emplace(plan, grad_weight, weight->dtype).view(), dy.view());
  }
  if (output_mask[2]) {
    constexpr cpu::AxisSet kAllButChannels = ~cpu::AxisSet{2};
    db.emplace(cpu::reduce({cpu::kSum, grad_output->dtype, kAllButChannels}, dy.view()));
  }

  if (for_input) for_input->run();
  if (for_weight) for_weight->run();
  if (dx) dx->finish();
  if (dw) dw->finish();
  if (db) db->write(grad_bias);
  return kOk;
}

}  // namespace openaclnn
