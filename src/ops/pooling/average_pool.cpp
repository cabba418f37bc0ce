#include "cpu/dense/dense.h"
#include "ops/generated/pooling.h"
#include "ops/matmul/cube_math.h"
#include "ops/pooling/pooling_rules.h"

namespace openaclnn {
namespace {

using spatial::Pooling;

// These templates take any form that has the arguments they name.
template <class Call>
Status check_average(const Call& call, size_t rank) {
  Pooling pooling;
  TRY(find_windows(call, rank, pooling));
  if constexpr (requires { call.cube_math_type; }) TRY(require_cube_math_type(call.cube_math_type));
  if constexpr (requires { call.grad_output; }) {
    return check_pooling_gradient(call.plan, call.grad_output, call.self, pooling, call.out);
  } else {
    return check_pooled(call.plan, call.self, pooling, call.out);
  }
}

void apply_averaging(const Plan& plan, const Pooling& pooling,
                     decltype(spatial::average_pool) kernel, const Operand& from,
                     const Operand& out) {
  if (out->empty()) return;
  const cpu::DenseInput input(from);
  const cpu::DenseOutput output(plan, out, from->dtype);
  kernel(pooling, input.view(), output.view());
  output.finish();
}

template <class Call>
Status run_average(const Call& call, size_t rank) {
  Pooling pooling;
  TRY(find_windows(call, rank, pooling));
  if constexpr (requires { call.grad_output; }) {
    apply_averaging(call.plan, pooling, spatial::average_pool_gradient, call.grad_output, call.out);
  } else {
    apply_averaging(call.plan, pooling, spatial::average_pool, call.self, call.out);
  }
  return kOk;
}

}  // namespace

Status AvgPool2d::check() const { return check_average(*this, 2); }
Status AvgPool2d::run() const { return run_average(*this, 2); }

Status AvgPool2dBackward::check() const { return check_average(*this, 2); }
Status AvgPool2dBackward::run() const { return run_average(*this, 2); }

Status AvgPool3d::check() const { return check_average(*this, 3); }
Status AvgPool3d::run() const { return run_average(*this, 3); }

Status AvgPool3dBackward::check() const { return check_average(*this, 3); }
Status AvgPool3dBackward::run() const { return run_average(*this, 3); }

Status AdaptiveAvgPool2d::check() const { return check_average(*this, 2); }
Status AdaptiveAvgPool2d::run() const { return run_average(*this, 2); }

Status AdaptiveAvgPool2dBackward::check() const { return check_average(*this, 2); }
Status AdaptiveAvgPool2dBackward::run() const { return run_average(*this, 2); }

Status AdaptiveAvgPool3d::check() const { return check_average(*this, 3); }
Status AdaptiveAvgPool3d::run() const { return run_average(*this, 3); }

Status AdaptiveAvgPool3dBackward::check() const { return check_average(*this, 3); }
Status AdaptiveAvgPool3dBackward::run() const { return run_average(*this, 3); }

}  // namespace openaclnn
