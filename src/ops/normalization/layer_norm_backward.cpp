// The gradients of LayerNorm and RmsNorm.
#include <algorithm>

#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/normalization/norm.h"
#include "cpu/pieces.h"
#include "ops/generated/normalization.h"
#include "ops/normalization/norms.h"

namespace openaclnn {
namespace {

struct RowNormBackward {
  Status check(const char* shape_name, std::span<const int64_t> shape) const;
  Status run(size_t normalized_rank) const;
  template <class T>
  void differentiate(int64_t length) const;

  const Plan& plan;
  Operand grad_out, input;
  Operand mean;  // RmsNorm has none.
  Operand rstd, weight;
  NormGradients gradients;
};

Status RowNormBackward::check(const char* shape_name, std::span<const int64_t> shape) const {
  TRY(require_supported_dtypes(plan, {grad_out, input, mean, rstd, weight}));
  TRY(require_trailing_shape(input, shape_name, shape));
  TRY(require_shape(weight, Extents(shape)));
  const Extents whole(*input);
  TRY(require_shape(grad_out, whole));
  const Extents rows = whole.slice(0, whole.size() - shape.size());
  TRY(require_statistic(mean, input->dtype, rows));
  return require_statistic(rstd, input->dtype, rows);
}

Status RowNormBackward::run(size_t normalized_rank) const {
  if (input->empty()) {
    write_zero_gradients(gradients);
  } else {
    const int64_t length = Extents(*input).count(input->rank - normalized_rank, input->rank);
    cpu::with_computed_type(input->dtype, [&]<class T> { differentiate<T>(length); });
  }
  return kOk;
}

template <class T>
void RowNormBackward::differentiate(int64_t length) const {
  const int64_t rows = input->count / length;
  // Each band of rows has sums of its own for the weight and the bias, which are added up in order.
  constexpr int64_t kMostBands = 128;
  const int64_t band = std::max<int64_t>(cpu::divide_up(rows, kMostBands), 32);
  const int64_t bands = cpu::divide_up(rows, band);
  const bool has_sums = gradients.weight || gradients.bias;

  const cpu::DenseInput dy(grad_out);
  const cpu::DenseInput x(input);
  const cpu::DenseInput weights(weight, cpu::kTypeOf<T>);
  const Doubles means(mean, rows);
  const Doubles rstds(rstd, rows);
  const cpu::DenseOutput dx(plan, gradients.input);
  const cpu::Temporary sums(cpu::kTypeOf<T>, {has_sums ? bands : 0, 2, length});
  const cpu::Parallel tasks(bands, band * length * 2 * kNormCostPerElement,
                            2 * length * int64_t{sizeof(T)});

  const cpu::NormKernels<T>& kernels = cpu::norm_kernels<T>();
  const auto sums_of = [&](int64_t i) { return sums.elements<T>() + i * 2 * length; };
  const auto do_row = [&](int64_t row, T* buffer) {
    const int64_t at = row * length;
    const T* incoming = cpu::read_widened(dy.view(), at, length, buffer);
    const T* values = cpu::read_widened(x.view(), at, length, buffer + length);
    if (has_sums) {
      T* const own = sums_of(row / band);
      if (row % band == 0) std::fill_n(own, 2 * length, T{0});
      kernels.add_parameter_gradients(incoming, values, own, own + length, length,
                                      static_cast<T>(means[row]), static_cast<T>(rstds[row]));
    }
    if (!gradients.input) return;
    cpu::GradientSums row_sums =
        kernels.gradient_sums(incoming, values, weights.elements<T>(), length, means[row]);
    if (!mean) row_sums.plain = 0;
    T* const results = cpu::widened_place(dx.view(), at, buffer);
    kernels.input_gradient(
        incoming, values, weights.elements<T>(), results, length,
        cpu::InputGradient::of(means[row], rstds[row], row_sums, static_cast<double>(length)));
    cpu::write_narrowed(dx.view(), at, length, results);
  };
  tasks.run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t row = first * band; row < std::min(end * band, rows); ++row)
      do_row(row, reinterpret_cast<T*>(scratch));
  });
  dx.finish();

  if (!has_sums) return;
  for (int64_t i = 1; i < bands; ++i) kernels.add(sums_of(0), sums_of(i), sums_of(0), 2 * length);
  const Subview totals = sums.select(0, 0);
  if (gradients.weight) cpu::assign(totals.select(0, 0), *gradients.weight);
  if (gradients.bias) cpu::assign(totals.select(0, 1), *gradients.bias);
}

RowNormBackward backward_of(const LayerNormBackward& call) {
  const NormGradients given{call.grad_input, call.grad_weight, call.grad_bias};
  return {call.plan,
          call.grad_out,
          call.input,
          call.mean,
          call.rstd,
          call.weight,
          given.masked(call.output_mask)};
}

RowNormBackward backward_of(const RmsNormGrad& call) {
  return {call.plan,   call.dy,   call.x,
          /*mean=*/{}, call.rstd, call.gamma, {call.dx_out, call.dgamma_out, /*bias=*/{}}};
}

}  // namespace

Status LayerNormBackward::check() const {
  TRY(backward_of(*this).check("normalizedShape", normalized_shape));
  const Extents shape(normalized_shape);
  TRY(require_supported_dtype(plan, bias));
  TRY(require_shape(bias, shape));
  return require_gradients(output_mask, {grad_input, grad_weight, grad_bias}, *input,
                           weight ? weight : bias, shape);
}

Status LayerNormBackward::run() const { return backward_of(*this).run(normalized_shape.size()); }

Status RmsNormGrad::check() const {
  TRY(backward_of(*this).check("gamma", Extents(*gamma)));
  TRY(require_result(x->dtype, Extents(*x), dx_out));
  return require_result(gamma->dtype, Extents(*gamma), dgamma_out);
}

Status RmsNormGrad::run() const { return backward_of(*this).run(gamma->rank); }

}  // namespace openaclnn
