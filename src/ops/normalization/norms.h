// What the norms share.
#pragma once

#include <span>

#include "cpu/dense/dense.h"
#include "ops/rules.h"

namespace openaclnn {

// The bytes that a copy moves while a norm does one element.
inline constexpr int64_t kNormCostPerElement = 16;

// The outputs of a backward operator. Those that are not asked for are absent.
struct NormGradients {
  // Any mask will do here, but only one that require_gradients() accepts is meaningful.
  NormGradients masked(std::span<const uint8_t> mask) const;

  Operand input;
  Operand weight;
  Operand bias;
};

// `outputMask` has three entries, and each gradient that it asks for can hold its result.
Status require_gradients(std::span<const uint8_t> mask, const NormGradients& given,
                         const View& input, const Operand& weight, const Extents& parameter_shape);

// The last axes of `input` have this shape, which `name` gives.
Status require_trailing_shape(const Operand& input, const char* name,
                              std::span<const int64_t> shape);

// As in PyTorch, that of the input, unless it has 16 bits and one of `parameters` is FLOAT.
DType statistic_type(const View& input, std::initializer_list<Operand> parameters);
// A mean or an rstd has this shape, give or take extents of 1. All empty shapes count as one.
Status require_statistic(const Operand& statistic, DType dtype, const Extents& shape);

// What PyTorch gives for no elements: a mean of 0, and an rstd of NaN.
void write_empty_statistics(const Operand& mean, const Operand& rstd);
void write_zero_gradients(const NormGradients& gradients);

// A small operand in DOUBLE, such as one number for each channel.
class Doubles {
 public:
  explicit Doubles(int64_t count) : values_(ACL_DOUBLE, {count}) {}
  // All are `fallback` if the input is absent.
  Doubles(const Operand& input, int64_t count, double fallback = 0);

  double& operator[](int64_t i) const { return values_.elements<double>()[i]; }
  // As many of the first as `out` has, if it is present. It cannot fail.
  void write(const Operand& out) const;

 private:
  cpu::Temporary values_;
};

}  // namespace openaclnn
