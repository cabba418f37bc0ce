// The losses of a difference: MseLoss, L1Loss and SmoothL1Loss.
#include "cpu/maths/generated/losses.h"
#include "ops/generated/loss.h"
#include "ops/loss/elementwise_loss.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

template <class Call>
ElementwiseLoss mse(const Call& call) {
  return {call.plan, call.self, call.target, call.reduction};
}

// SmoothL1Loss with a beta of 0.
template <class Call>
ElementwiseLoss l1(const Call& call) {
  return {call.plan, call.self, call.target, call.reduction, {}, 0.0};
}

template <class Call>
ElementwiseLoss smooth_l1(const Call& call) {
  return {call.plan, call.self, call.target, call.reduction, {}, call.beta};
}

}  // namespace

Status MseLoss::check() const { return mse(*this).check(out); }

Status MseLoss::run() const { return mse(*this).run(cpu::kSquaredErrorTT, *out); }

Status MseLossBackward::check() const { return mse(*this).check_gradient(grad_output, self, out); }

Status MseLossBackward::run() const {
  return mse(*this).run_gradient(cpu::kSquaredErrorGradientTTTS, *grad_output, *self, *out);
}

Status L1Loss::check() const { return l1(*this).check(out); }

Status L1Loss::run() const { return l1(*this).run(cpu::kSmoothErrorTTS, *out); }

Status L1LossBackward::check() const { return l1(*this).check_gradient(grad_output, self, out); }

Status L1LossBackward::run() const {
  return l1(*this).run_gradient(cpu::kSmoothErrorGradientTTSTS, *grad_output, *self, *out);
}

Status SmoothL1Loss::check() const {
  TRY(require_not_negative({"beta"}, beta));
  return smooth_l1(*this).check(out);
}

Status SmoothL1Loss::run() const { return smooth_l1(*this).run(cpu::kSmoothErrorTTS, *out); }

Status SmoothL1LossBackward::check() const {
  TRY(require_not_negative({"beta"}, beta));
  return smooth_l1(*this).check_gradient(grad_output, self, out);
}

Status SmoothL1LossBackward::run() const {
  return smooth_l1(*this).run_gradient(cpu::kSmoothErrorGradientTTSTS, *grad_output, *self, *out);
}

}  // namespace openaclnn
