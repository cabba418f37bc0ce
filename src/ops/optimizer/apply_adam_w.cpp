#include <algorithm>
#include <cmath>

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/optimizer/adam.h"
#include "cpu/pieces.h"
#include "ops/generated/optimizer.h"
#include "ops/value_rules.h"

namespace openaclnn {
namespace {

// An operand that is read and then written, which is in place where it is dense. It may be absent.
class Updated {
 public:
  Updated(const Plan& plan, const Operand& operand) : before_(operand), after_(plan, operand) {}

  template <class T>
  const T* read(int64_t first, int64_t count, T* buffer) const {
    return before_.elements() ? cpu::read_widened(before_.view(), first, count, buffer) : nullptr;
  }
  template <class T>
  T* place(int64_t first, T* buffer) const {
    return after_.elements() ? cpu::widened_place(after_.view(), first, buffer) : nullptr;
  }
  template <class T>
  void write(int64_t first, int64_t count, const T* values) const {
    if (values != nullptr) cpu::write_narrowed(after_.view(), first, count, values);
  }
  void finish() const { after_.finish(); }

 private:
  cpu::DenseInput before_;
  cpu::DenseOutput after_;
};

cpu::AdamStep step_of(const ApplyAdamWV2& call) {
  const double steps = single_value(call.step) + 1;
  return {.gradient_sign = call.maximize ? -1.0 : 1.0,
          .decay = 1 - double{call.lr} * call.weight_decay,
          .beta1 = call.beta1,
          .beta2 = call.beta2,
          .step_size = call.lr / (1 - std::pow(double{call.beta1}, steps)),
          .root_of_correction = std::sqrt(1 - std::pow(double{call.beta2}, steps)),
          .eps = call.eps};
}

}  // namespace

Status ApplyAdamWV2::check() const {
  if (amsgrad && !max_grad_norm_ref)
    return fail(ACLNN_ERR_PARAM_NULLPTR, "maxGradNormRef is NULL, but amsgrad needs it");
  for (const Operand& operand : {var_ref, m_ref, v_ref, max_grad_norm_ref, grad}) {
    TRY(require_supported_dtype(plan, operand));
    TRY(require_shape(operand, Extents(*var_ref)));
  }
  TRY(require_dtype(step, {ACL_FLOAT, ACL_DOUBLE, ACL_INT32, ACL_INT64}));
  return require_one_element(step);
}

Status ApplyAdamWV2::run() const {
  constexpr int64_t kPiece = 1024;
  const int64_t elements = var_ref->count;
  const cpu::AdamStep factors = step_of(*this);
  const cpu::DenseInput gradient(grad);
  const Updated parameter(plan, var_ref);
  const Updated mean(plan, m_ref);
  const Updated square(plan, v_ref);
  const Updated largest(plan, amsgrad ? max_grad_norm_ref : Operand{});
  const cpu::Parallel pieces(cpu::divide_up(elements, kPiece), 32 * kPiece,
                             5 * kPiece * sizeof(double));

  cpu::with_computed_type(var_ref->dtype, [&]<class T> {
    pieces.run([&](int64_t first, int64_t end, std::byte* scratch) {
      const auto buffer = [&](int64_t i) { return reinterpret_cast<T*>(scratch) + i * kPiece; };
      for (int64_t at = first * kPiece; at < std::min(end * kPiece, elements); at += kPiece) {
        const int64_t n = std::min(kPiece, elements - at);
        const cpu::AdamState<const T*> before{
            parameter.read(at, n, buffer(0)), mean.read(at, n, buffer(1)),
            square.read(at, n, buffer(2)), largest.read(at, n, buffer(3))};
        const cpu::AdamState<T*> after{parameter.place(at, buffer(0)), mean.place(at, buffer(1)),
                                       square.place(at, buffer(2)), largest.place(at, buffer(3))};
        cpu::adam_kernel<T>()(factors, cpu::read_widened(gradient.view(), at, n, buffer(4)), before,
                              after, n);
        parameter.write(at, n, after.parameter);
        mean.write(at, n, after.mean);
        square.write(at, n, after.square);
        largest.write(at, n, after.largest_square);
      }
    });
  });
  for (const Updated* operand : {&parameter, &mean, &square, &largest}) operand->finish();
  return kOk;
}

}  // namespace openaclnn
