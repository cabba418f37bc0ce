// The norms' kernels over the planes of a channel or a group, in operands of any float type.
#pragma once

#include "cpu/dense/dense.h"
#include "cpu/normalization/norm.h"

namespace openaclnn::cpu {

// `count` stretches of `length` elements that start `pitch` apart, for use within one task.
struct Planes {
  static constexpr int64_t kPiece = 2048;  // How many elements are widened at a time.
  static constexpr int64_t kScratchBytes = 2 * kPiece * sizeof(double);

  Moments moments(const Dense& x) const;
  void normalize(const Dense& x, const Dense& y, Normalization normalization) const;
  GradientSums gradient_sums(const Dense& dy, const Dense& x, double mean) const;
  void input_gradient(const Dense& dy, const Dense& x, const Dense& dx, InputGradient terms) const;

  DType input_type;  // It decides which type is computed in.
  std::byte* scratch;
  int64_t first;
  int64_t length;
  int64_t count = 1;
  int64_t pitch = 0;
};

}  // namespace openaclnn::cpu
