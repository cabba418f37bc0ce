// The kernel of an AdamW step.
#pragma once

#include <cstdint>

namespace openaclnn::cpu {

struct AdamStep {
  double gradient_sign;
  double decay;  // What is left of a parameter.
  double beta1;
  double beta2;
  double step_size;  // The learning rate over the first bias correction.
  double root_of_correction;  // Of the second.
  double eps;
};

// Adjacent elements of each operand. A result may be the same operand of `before`.
template <class Pointer>
struct AdamState {
  Pointer parameter;
  Pointer mean;
  Pointer square;
  Pointer largest_square;  // Null without AMSGrad.
};

template <class T>
using AdamKernel = void (*)(const AdamStep&, const T* gradient, AdamState<const T*> before,
                            AdamState<T*> after, int64_t count);

template <class T>
AdamKernel<T> adam_kernel();
template <>
AdamKernel<float> adam_kernel<float>();
template <>
AdamKernel<double> adam_kernel<double>();

}  // namespace openaclnn::cpu
