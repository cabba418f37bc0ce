// The kernels of softmax and its relatives.
#pragma once

#include <cstdint>

namespace openaclnn::cpu {

// A tile of columns has a multiple of this many.
inline constexpr int64_t kSoftmaxColumnStep = 16;

// `lines` rows or columns of `length` elements each, with no gaps. `out` may be one of the inputs.
template <class T>
struct SoftmaxTile {
  const T* values;  // The input, or for a gradient the forward result.
  const T* gradient;  // Not null, even where it is not read.
  T* out;
  int64_t lines;
  int64_t length;
};

template <class T>
struct SoftmaxKernel {
  void (*rows)(SoftmaxTile<T>);
  void (*columns)(SoftmaxTile<T>);
};

template <class T>
struct SoftmaxKernels {
  SoftmaxKernel<T> softmax;
  SoftmaxKernel<T> log_softmax;
  SoftmaxKernel<T> softmax_backward;
  SoftmaxKernel<T> log_softmax_backward;
  // Returns the loss of one row. `gradient` may be `logits`.
  double (*cross_entropy)(const T* logits, const T* labels, T* gradient, int64_t length);
};

template <class T>
const SoftmaxKernels<T>& softmax_kernels();
template <>
const SoftmaxKernels<float>& softmax_kernels();
template <>
const SoftmaxKernels<double>& softmax_kernels();

}  // namespace openaclnn::cpu
