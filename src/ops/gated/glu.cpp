// The gated activations. Each cuts an axis into halves, a value and its gate.
#include "cpu/dense/dense.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/activation.h"
#include "cpu/maths/generated/arithmetic.h"
#include "cpu/maths/generated/gates.h"
#include "ops/generated/gated.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

enum class Gate : uint8_t { first_half, second_half };

Status find_half_shape(const Plan& plan, const Operand& whole, int64_t dim, Extents& half) {
  TRY(require_supported_dtype(plan, whole));
  TRY(require_rank_between(whole, 1, kMaxRank));
  TRY(require_axis({"dim"}, dim, *whole));
  const size_t axis = checked_axis(dim, *whole);
  half = Extents(*whole);
  if (half[axis] % 2 != 0)
    return invalid("{} has extent {} on axis {}, but needs an even one", whole.name(), half[axis],
                   axis);
  half[axis] /= 2;
  return kOk;
}

Status check_gated(const Plan& plan, const Operand& whole, int64_t dim, const Operand& out) {
  Extents half;
  TRY(find_half_shape(plan, whole, dim, half));
  return require_result(whole->dtype, half, out);
}

Status check_gated_backward(const Plan& plan, const Operand& grad_output, const Operand& whole,
                            int64_t dim, const Operand& out) {
  Extents half;
  TRY(find_half_shape(plan, whole, dim, half));
  TRY(require_supported_dtype(plan, grad_output));
  TRY(require_shape(grad_output, half));
  return require_result(whole->dtype, Extents(*whole), out);
}

struct Halves {
  Subview gate;
  Subview value;
};

Halves halves_of(const Subview& whole, int64_t dim, Gate gate) {
  const size_t axis = checked_axis(dim, whole);
  const int64_t half = whole.axes()[axis].extent / 2;
  const int64_t start = gate == Gate::first_half ? 0 : half;
  return {whole.narrow(axis, start, half), whole.narrow(axis, half - start, half)};
}

struct Gating {
  Status forward(const View& whole, int64_t dim, const View& out) const {
    const Halves x = halves_of(whole, dim, gate);
    cpu::map(gated, whole.dtype, {x.gate, x.value}, out);
    return kOk;
  }

  Status backward(const Plan& plan, const View& dy, const View& whole, int64_t dim,
                  const Operand& out) const {
    const cpu::DenseOutput apart(plan, out);  // Its halves are written in turn.
    const Halves x = halves_of(whole, dim, gate);
    const Halves dx = halves_of(apart.view().reshape(Extents(whole)), dim, gate);
    cpu::map(gated, whole.dtype, {x.gate, dy}, dx.value);
    cpu::map(gate_gradient, whole.dtype, {x.gate, x.value, dy}, dx.gate);
    apart.finish();
    return kOk;
  }

  Gate gate;
  const cpu::MapMaths& gated;
  const cpu::MapMaths& gate_gradient;
};

constexpr Gating kGlu{Gate::second_half, cpu::kSigmoidGatedTT, cpu::kSigmoidGateGradientTTT};
constexpr Gating kSwiGlu{Gate::first_half, cpu::kSiluGatedTT, cpu::kSiluGateGradientTTT};

}  // namespace

Status Glu::check() const { return check_gated(plan, self, dim, out); }

Status Glu::run() const { return kGlu.forward(*self, dim, *out); }

Status GluBackward::check() const {
  return check_gated_backward(plan, grad_output, self, dim, out);
}

Status GluBackward::run() const { return kGlu.backward(plan, *grad_output, *self, dim, out); }

Status SwiGlu::check() const { return check_gated(plan, x, dim, out); }

Status SwiGlu::run() const { return kSwiGlu.forward(*x, dim, *out); }

Status SwiGluGrad::check() const { return check_gated_backward(plan, grad_output, x, dim, out); }

Status SwiGluGrad::run() const { return kSwiGlu.backward(plan, *grad_output, *x, dim, out); }

Status GeGluV3::check() const {
  if (approximate != 0 && approximate != 1)
    return invalid("approximate is {}, but must be 0 (erf) or 1 (tanh)", approximate);
  TRY(check_gated(plan, self, dim, out));
  return check_gated(plan, self, dim, out_gelu);
}

Status GeGluV3::run() const {
  // The product takes the activation before it is rounded.
  const DType computed = cpu::computed_type(self->dtype);
  const cpu::DenseOutput activation(plan, out_gelu, computed);
  const cpu::DenseOutput product(plan, out);
  const Halves x = halves_of(*self, dim, activate_left ? Gate::first_half : Gate::second_half);
  const Subview gelu = activation.view().reshape(Extents(x.gate));
  cpu::map(approximate == 0 ? cpu::kGeluT : cpu::kTanhGeluT, computed, {x.gate}, gelu);
  cpu::map(cpu::kMulTT, computed, {gelu, x.value}, product.view());
  product.finish();
  activation.finish();
  return kOk;
}

}  // namespace openaclnn
