#include <cmath>
#include <optional>

#include "cpu/dense/dense.h"
#include "cpu/resize/resize.h"
#include "ops/generated/resize.h"
#include "ops/rules.h"
#include "ops/spatial/window_rules.h"

namespace openaclnn {
namespace {

using spatial::Interpolation;
using spatial::Resizing;
using spatial::Slide;
using enum Interpolation;

// A call of any form, in common terms.
struct Upsampling {
  const Plan& plan;
  Resizing resizing;
  Operand from;  // `self`, or `gradOutput`.
  std::span<const int64_t> output_size;
  std::optional<std::span<const int64_t>> input_size;  // Only a gradient has it.
  Operand out;

  Status check();
  Status run();
};

double scale_as_written(double scale) { return scale; }

// Two forms take a float where their gradients take a double. Both must pick the same neighbours,
// so a float that is a short decimal, such as 1.7, counts as that decimal.
double scale_as_written(float scale) {
  const double decimal = std::round(double{scale} * 1e5) / 1e5;
  return static_cast<float>(decimal) == scale ? decimal : scale;
}

template <class Call>
Upsampling upsampling(const Call& call, Interpolation interpolation, size_t rank) {
  Resizing resizing{interpolation, {rank}};
  if constexpr (requires { call.align_corners; }) resizing.aligns_corners = call.align_corners;
  if constexpr (requires { call.scale_d; }) resizing.scales[0] = scale_as_written(call.scale_d);
  if constexpr (requires { call.scale_h; }) resizing.scales[1] = scale_as_written(call.scale_h);
  if constexpr (requires { call.scale_w; }) resizing.scales[2] = scale_as_written(call.scale_w);
  if constexpr (requires { call.grad_output; }) {
    return {call.plan, resizing, call.grad_output, call.output_size, call.input_size, call.out};
  } else {
    return {call.plan, resizing, call.self, call.output_size, std::nullopt, call.out};
  }
}

// It also completes the window.
Status Upsampling::check() {
  spatial::Window& window = resizing.window;
  const int rank = static_cast<int>(window.rank) + 2;
  TRY(require_supported_dtype(plan, from));
  TRY(require_rank_between(from, rank, rank));
  TRY(read_per_axis({"outputSize", output_size}, 1, &Slide::output, window));
  if (!input_size) {
    TRY(read_spatial_extents(from, &Slide::input, window));
    return require_result(from->dtype, with_spatial_extents(Extents(*from), &Slide::output, window),
                          out);
  }
  if (std::ssize(*input_size) != rank)
    return invalid("inputSize has {} entries, but needs {}", input_size->size(), rank);
  TRY(read_per_axis({"the spatial part of inputSize", input_size->subspan(2)}, 1, &Slide::input,
                    window));
  const Extents input_shape(*input_size);
  TRY(require_shape(from, with_spatial_extents(input_shape, &Slide::output, window)));
  return require_result(from->dtype, input_shape, out);
}

Status Upsampling::run() {
  if (out->empty()) return kOk;
  TRY(check());
  const cpu::DenseInput input(from);
  const cpu::DenseOutput output(plan, out, from->dtype);
  (input_size ? spatial::resize_gradient : spatial::resize)(resizing, input.view(), output.view());
  output.finish();
  return kOk;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a class's name.
#define OPENACLNN_UPSAMPLE(Form, interpolation, rank)                                   \
  Status Form::check() const { return upsampling(*this, interpolation, rank).check(); } \
  Status Form::run() const { return upsampling(*this, interpolation, rank).run(); }
// NOLINTEND(bugprone-macro-parentheses)

OPENACLNN_UPSAMPLE(UpsampleNearest1d, nearest, 1)
OPENACLNN_UPSAMPLE(UpsampleNearest1dV2, nearest, 1)
OPENACLNN_UPSAMPLE(UpsampleNearest1dBackward, nearest, 1)
OPENACLNN_UPSAMPLE(UpsampleNearest2d, nearest, 2)
OPENACLNN_UPSAMPLE(UpsampleNearest2dV2, nearest, 2)
OPENACLNN_UPSAMPLE(UpsampleNearest2dBackward, nearest, 2)
OPENACLNN_UPSAMPLE(UpsampleNearest3d, nearest, 3)
OPENACLNN_UPSAMPLE(UpsampleNearest3dBackward, nearest, 3)
OPENACLNN_UPSAMPLE(UpsampleNearestExact1d, nearest_exact, 1)
OPENACLNN_UPSAMPLE(UpsampleNearestExact1dBackward, nearest_exact, 1)
OPENACLNN_UPSAMPLE(UpsampleNearestExact2d, nearest_exact, 2)
OPENACLNN_UPSAMPLE(UpsampleNearestExact2dBackward, nearest_exact, 2)
OPENACLNN_UPSAMPLE(UpsampleNearestExact3d, nearest_exact, 3)
OPENACLNN_UPSAMPLE(UpsampleNearestExact3dBackward, nearest_exact, 3)
OPENACLNN_UPSAMPLE(UpsampleLinear1d, linear, 1)
OPENACLNN_UPSAMPLE(UpsampleLinear1dBackward, linear, 1)
OPENACLNN_UPSAMPLE(UpsampleBilinear2d, linear, 2)
OPENACLNN_UPSAMPLE(UpsampleBilinear2dBackward, linear, 2)
OPENACLNN_UPSAMPLE(UpsampleBilinear2dBackwardV2, linear, 2)
OPENACLNN_UPSAMPLE(UpsampleTrilinear3d, linear, 3)
OPENACLNN_UPSAMPLE(UpsampleTrilinear3dBackward, linear, 3)
OPENACLNN_UPSAMPLE(UpsampleBicubic2d, cubic, 2)
OPENACLNN_UPSAMPLE(UpsampleBicubic2dBackward, cubic, 2)

#undef OPENACLNN_UPSAMPLE

}  // namespace openaclnn
