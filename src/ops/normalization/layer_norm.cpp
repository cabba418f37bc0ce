// The norms over the last axes: LayerNorm, and RmsNorm, which leaves the mean in.
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/normalization/norm.h"
#include "ops/generated/normalization.h"
#include "ops/normalization/norms.h"

namespace openaclnn {
namespace {

// What AddRmsNorm adds to the input first, and where that sum goes.
struct Residual {
  Operand addend;
  Operand sum;
};

struct RowNorm {
  Status check(const char* shape_name, std::span<const int64_t> shape) const;
  Status run(size_t normalized_rank) const;
  template <class T>
  void normalize(int64_t length) const;

  const Plan& plan;
  Operand input, weight, bias;
  double eps;
  Operand out, mean, rstd;
  bool centres;
  Residual residual = {};
};

Status RowNorm::check(const char* shape_name, std::span<const int64_t> shape) const {
  TRY(require_supported_dtypes(plan, {input, weight, bias}));
  TRY(require_trailing_shape(input, shape_name, shape));
  TRY(require_shape(weight, Extents(shape)));
  TRY(require_shape(bias, Extents(shape)));
  const Extents whole(*input);
  TRY(require_result(input->dtype, whole, out));
  Extents rows = whole.slice(0, whole.size() - shape.size());
  while (rows.size() < whole.size()) rows.push_back(1);
  const DType dtype =
      centres ? statistic_type(*input, {weight, bias}) : cpu::computed_type(input->dtype);
  TRY(require_statistic(mean, dtype, rows));
  return require_statistic(rstd, dtype, rows);
}

Status RowNorm::run(size_t normalized_rank) const {
  if (input->empty()) {
    write_empty_statistics(mean, rstd);
  } else {
    const int64_t length = Extents(*input).count(input->rank - normalized_rank, input->rank);
    cpu::with_computed_type(input->dtype, [&]<class T> { normalize<T>(length); });
  }
  return kOk;
}

template <class T>
void RowNorm::normalize(int64_t length) const {
  const int64_t rows = input->count / length;
  const cpu::DenseInput x(input);
  const cpu::DenseInput addend(residual.addend, input->dtype);
  const cpu::DenseInput weights(weight, cpu::kTypeOf<T>);
  const cpu::DenseInput biases(bias, cpu::kTypeOf<T>);
  const cpu::DenseOutput sum(plan, residual.sum);
  const cpu::DenseOutput y(plan, out);
  const Doubles means(rows);
  const Doubles rstds(rows);
  const cpu::Parallel tasks(rows, length * kNormCostPerElement, 2 * length * int64_t{sizeof(T)});

  const cpu::NormKernels<T>& kernels = cpu::norm_kernels<T>();
  const auto read_row = [&](int64_t at, T* buffer) {
    const T* values = cpu::read_widened(x.view(), at, length, buffer);
    if (!residual.sum) return values;
    T* const sums = cpu::widened_place(sum.view(), at, buffer);
    kernels.add(values, cpu::read_widened(addend.view(), at, length, buffer + length), sums,
                length);
    cpu::write_narrowed(sum.view(), at, length, sums);
    // As rounded, which the gradient will see.
    return cpu::read_widened(sum.view(), at, length, buffer);
  };
  tasks.run([&](int64_t first, int64_t end, std::byte* scratch) {
    T* const buffer = reinterpret_cast<T*>(scratch);
    for (int64_t row = first; row < end; ++row) {
      const T* values = read_row(row * length, buffer);
      const cpu::Moments moments = centres ? kernels.moments(values, length)
                                           : cpu::Moments{static_cast<double>(length), 0,
                                                          kernels.sum_of_squares(values, length)};
      means[row] = moments.mean;
      rstds[row] = moments.rstd(eps);
      T* const results = cpu::widened_place(y.view(), row * length, buffer);
      kernels.normalize(values, weights.elements<T>(), biases.elements<T>(), results, length,
                        {means[row], rstds[row]});
      cpu::write_narrowed(y.view(), row * length, length, results);
    }
  });
  y.finish();
  sum.finish();
  means.write(mean);
  rstds.write(rstd);
}

RowNorm layer_norm(const LayerNorm& call) {
  return {call.plan, call.input,    call.weight,   call.bias,       call.eps,
          call.out,  call.mean_out, call.rstd_out, /*centres=*/true};
}

template <class Call>
RowNorm rms_norm(const Call& call, const Operand& input) {
  return {call.plan,        input,         call.gamma,
          /*bias=*/{},      call.eps,      call.y_out,
          /*mean=*/{},      call.rstd_out,
          /*centres=*/false};
}

}  // namespace

Status LayerNorm::check() const {
  return layer_norm(*this).check("normalizedShape", normalized_shape);
}

Status LayerNorm::run() const { return layer_norm(*this).run(normalized_shape.size()); }

Status FastLayerNorm::check() const { return LayerNorm{plan}.check(); }

Status FastLayerNorm::run() const { return LayerNorm{plan}.run(); }

Status RmsNorm::check() const { return rms_norm(*this, x).check("gamma", Extents(*gamma)); }

Status RmsNorm::run() const { return rms_norm(*this, x).run(gamma->rank); }

Status AddRmsNorm::check() const {
  TRY(rms_norm(*this, x1).check("gamma", Extents(*gamma)));
  TRY(require_dtype_of(x1, x2));
  TRY(require_shape(x2, Extents(*x1)));
  TRY(require_supported_dtype(plan, x_out));
  return require_result(x1->dtype, Extents(*x1), x_out);
}

Status AddRmsNorm::run() const {
  RowNorm norm = rms_norm(*this, x1);
  norm.residual = {x2, x_out};
  return norm.run(gamma->rank);
}

}  // namespace openaclnn
