#include "ops/normalization/norms.h"

#include <algorithm>
#include <limits>

#include "cpu/dense/assign.h"

namespace openaclnn {

NormGradients NormGradients::masked(std::span<const uint8_t> mask) const {
  const auto if_asked_for = [&](size_t i, const Operand& gradient) {
    return i < mask.size() && mask[i] != 0 ? gradient : Operand{};
  };
  return {if_asked_for(0, input), if_asked_for(1, weight), if_asked_for(2, bias)};
}

Status require_gradients(std::span<const uint8_t> mask, const NormGradients& given,
                         const View& input, const Operand& weight, const Extents& parameter_shape) {
  TRY(require_output_mask(mask));
  TRY(require_gradient(mask, 0, input.dtype, Extents(input), given.input));
  const DType parameter_type = weight ? weight->dtype : input.dtype;
  TRY(require_gradient(mask, 1, parameter_type, parameter_shape, given.weight));
  return require_gradient(mask, 2, parameter_type, parameter_shape, given.bias);
}

Status require_trailing_shape(const Operand& input, const char* name,
                              std::span<const int64_t> shape) {
  if (shape.empty()) return invalid("{} has no extents, but needs at least 1", name);
  if (shape.size() <= input->rank &&
      std::ranges::equal(input->axes().last(shape.size()), shape, {}, &Axis::extent)) {
    return kOk;
  }
  return invalid("{} has shape {}, but needs to end in the {} of {}", input.name(),
                 Shape{input->axes()}, shape, name);
}

DType statistic_type(const View& input, std::initializer_list<Operand> parameters) {
  const auto is_single = [](const Operand& each) { return each && each->dtype == ACL_FLOAT; };
  return input.size == 2 && std::ranges::any_of(parameters, is_single) ? ACL_FLOAT : input.dtype;
}

Status require_statistic(const Operand& statistic, DType dtype, const Extents& shape) {
  if (!statistic) return kOk;
  infer_dtype(*statistic, dtype);
  TRY(require_castable(dtype, {statistic.name()}, statistic->dtype));
  return statistic->empty() && shape.count() == 0 ? kOk : require_result_shape(shape, statistic);
}

void write_empty_statistics(const Operand& mean, const Operand& rstd) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  if (mean) cpu::fill_with_zeros(*mean);
  if (rstd) cpu::fill(*rstd, Scalar(&kNan, ACL_DOUBLE));
}

void write_zero_gradients(const NormGradients& gradients) {
  if (gradients.weight) cpu::fill_with_zeros(*gradients.weight);
  if (gradients.bias) cpu::fill_with_zeros(*gradients.bias);
}

Doubles::Doubles(const Operand& input, int64_t count, double fallback) : Doubles(count) {
  if (input) {
    cpu::assign(*input, values_);
  } else {
    std::fill_n(values_.elements<double>(), count, fallback);
  }
}

void Doubles::write(const Operand& out) const {
  if (out) cpu::assign(values_.narrow(0, 0, out->count), *out);
}

}  // namespace openaclnn
