// The elementwise losses between probabilities: the binary cross entropies, and KlDiv.
#include "cpu/maths/generated/losses.h"
#include "ops/generated/loss.h"
#include "ops/loss/elementwise_loss.h"
#include "ops/value_rules.h"

namespace openaclnn {
namespace {

template <class Call>
ElementwiseLoss bce(const Call& call) {
  return {call.plan, call.self, call.target, call.reduction, {&call.weight}};
}

template <class Call>
ElementwiseLoss bce_with_logits(const Call& call) {
  return {call.plan, call.self, call.target, call.reduction, {&call.weight, &call.pos_weight}};
}

template <class Call>
ElementwiseLoss kl_div(const Call& call) {
  return {call.plan, call.self, call.target, call.reduction, {}, call.log_target ? 1.0 : 0.0};
}

}  // namespace

Status BinaryCrossEntropy::check() const { return bce(*this).check(out); }

Status BinaryCrossEntropy::run() const {
  TRY(require_probabilities(self));
  TRY(require_probabilities(target));
  return bce(*this).run(cpu::kBinaryEntropyTTT, *out);
}

Status BinaryCrossEntropyBackward::check() const {
  return bce(*this).check_gradient(grad_output, self, out);
}

Status BinaryCrossEntropyBackward::run() const {
  return bce(*this).run_gradient(cpu::kBinaryEntropyGradientTTTTS, *grad_output, *self, *out);
}

Status BinaryCrossEntropyWithLogits::check() const { return bce_with_logits(*this).check(out); }

Status BinaryCrossEntropyWithLogits::run() const {
  return bce_with_logits(*this).run(cpu::kLogitEntropyTTTT, *out);
}

Status BinaryCrossEntropyWithLogitsBackward::check() const {
  return bce_with_logits(*this).check_gradient(grad_output, self, out);
}

Status BinaryCrossEntropyWithLogitsBackward::run() const {
  return bce_with_logits(*this).run_gradient(cpu::kLogitEntropyGradientTTTTTS, *grad_output, *self,
                                             *out);
}

Status KlDiv::check() const { return kl_div(*this).check(out); }

Status KlDiv::run() const { return kl_div(*this).run(cpu::kDivergenceTTS, *out); }

Status KlDivBackward::check() const { return kl_div(*this).check_gradient(grad_output, self, out); }

Status KlDivBackward::run() const {
  return kl_div(*this).run_gradient(cpu::kDivergenceGradientTTSTS, *grad_output, *self, *out);
}

Status KlDivTargetBackward::check() const {
  return kl_div(*this).check_gradient(grad_output, target, out);
}

Status KlDivTargetBackward::run() const {
  return kl_div(*this).run_gradient(cpu::kDivergenceTargetGradientTTSTS, *grad_output, *target,
                                    *out);
}

}  // namespace openaclnn
