#include "cpu/maths/prelude.h"
#include "cpu/optimizer/adam.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/optimizer/adam_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/maths/loops.inc"
#include "cpu/maths/stretches.inc"

template <class V, class T = Lane<V>>
void adam(const AdamStep& step, const T* gradient, AdamState<const T*> before, AdamState<T*> after,
          int64_t count) {
  const V sign = narrowed<V>(step.gradient_sign);
  const V decay = narrowed<V>(step.decay);
  const V mean_share = narrowed<V>(1 - step.beta1);
  const V beta2 = narrowed<V>(step.beta2);
  const V square_share = narrowed<V>(1 - step.beta2);
  const V step_size = narrowed<V>(step.step_size);
  const V correction = narrowed<V>(1 / step.root_of_correction);
  const V eps = narrowed<V>(step.eps);
  for_each_vector<V>(0, count, [&](auto at) HWY_ATTR {
    const V g = at.load(gradient) * sign;
    const V old_mean = at.load(before.mean);
    const V mean = old_mean + mean_share * (g - old_mean);
    V square = at.load(before.square) * beta2 + square_share * g * g;
    at.store(mean, after.mean);
    at.store(square, after.square);
    if (before.largest_square != nullptr) {
      square = maximum(square, at.load(before.largest_square));
      at.store(square, after.largest_square);
    }
    const V change = step_size * mean / (Sqrt(square) * correction + eps);
    at.store(at.load(before.parameter) * decay - change, after.parameter);
  });
}

template <bool kVectors>
constexpr AdamKernel<float> kFloatKernel = adam<Floats<kVectors>>;

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {

template <>
AdamKernel<float> adam_kernel<float>() {
  return ByTarget<AdamKernel<float>>(OPENACLNN_FOR_EACH_TARGET(kFloatKernel)).current();
}

template <>
AdamKernel<double> adam_kernel<double>() {
  return HWY_NAMESPACE::adam<double>;
}

}  // namespace openaclnn::cpu
#endif
