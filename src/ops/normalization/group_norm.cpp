// GroupNorm and its gradient.
#include "cpu/dense/parallel.h"
#include "cpu/normalization/planes.h"
#include "ops/generated/normalization.h"
#include "ops/normalization/norms.h"

namespace openaclnn {
namespace {

template <class Call>
Status require_groups(const Call& call, const Operand& input) {
  TRY(require_rank_between(input, 2, kMaxRank));
  const Extents shape(*input);
  const Extents actual{shape[0], shape[1], shape.count(2, shape.size())};
  const Extents given{call.n, call.c, call.hx_w};
  if (given != actual) {
    return invalid("N, C and HxW are {}, but {} has shape {} and needs {}", given, input.name(),
                   shape, actual);
  }
  if (call.group <= 0 || call.c % call.group != 0)
    return invalid("group is {}, but must be a positive divisor of C, {}", call.group, call.c);
  return require_shape(call.gamma, {call.c});
}

}  // namespace

Status GroupNorm::check() const {
  TRY(require_supported_dtypes(plan, {self, gamma, beta}));
  TRY(require_groups(*this, self));
  TRY(require_shape(beta, {c}));
  TRY(require_result(self->dtype, Extents(*self), out));
  const DType dtype = statistic_type(*self, {gamma, beta});
  TRY(require_statistic(mean_out, dtype, {n, group}));
  return require_statistic(rstd_out, dtype, {n, group});
}

Status GroupNorm::run() const {
  if (self->empty()) {
    write_empty_statistics(mean_out, rstd_out);
    return kOk;
  }
  const int64_t members = c / group;
  const cpu::DenseInput x(self);
  const Doubles weights(gamma, c, 1);
  const Doubles biases(beta, c, 0);
  const cpu::DenseOutput y(plan, out);
  const Doubles means(n * group);
  const Doubles rstds(n * group);
  const cpu::Parallel groups(n * group, members * hx_w * kNormCostPerElement,
                             cpu::Planes::kScratchBytes);

  groups.run([&](int64_t first, int64_t end, std::byte* scratch) {
    const auto planes = [&](int64_t start, int64_t count) {
      return cpu::Planes{self->dtype, scratch, start * hx_w, count * hx_w};
    };
    for (int64_t i = first; i < end; ++i) {
      const cpu::Moments moments = planes(i * members, members).moments(x);
      means[i] = moments.mean;
      rstds[i] = moments.rstd(eps);
      for (int64_t plane = i * members; plane < (i + 1) * members; ++plane) {
        planes(plane, 1).normalize(x, y,
                                   {means[i], rstds[i] * weights[plane % c], biases[plane % c]});
      }
    }
  });
  y.finish();
  means.write(mean_out);
  rstds.write(rstd_out);
  return kOk;
}

Status GroupNormBackward::check() const {
  TRY(require_supported_dtypes(plan, {grad_out, input, mean, rstd, gamma}));
  TRY(require_groups(*this, input));
  TRY(require_shape(grad_out, Extents(*input)));
  TRY(require_statistic(mean, input->dtype, {n, group}));
  TRY(require_statistic(rstd, input->dtype, {n, group}));
  return require_gradients(output_mask, {grad_input, grad_gamma, grad_beta}, *input, gamma, {c});
}

Status GroupNormBackward::run() const {
  const NormGradients wanted = NormGradients{grad_input, grad_gamma, grad_beta}.masked(output_mask);
  if (input->empty()) {
    write_zero_gradients(wanted);
    return kOk;
  }
  const int64_t members = c / group;
  const cpu::DenseInput dy(grad_out);
  const cpu::DenseInput x(input);
  const Doubles means(mean, n * group);
  const Doubles rstds(rstd, n * group);
  const Doubles weights(gamma, c, 1);
  const cpu::DenseOutput dx(plan, wanted.input);
  // For each plane. Those of the first sample become the totals.
  const Doubles dweights(n * c);
  const Doubles dbiases(n * c);
  const cpu::Parallel groups(n * group, members * hx_w * 2 * kNormCostPerElement,
                             cpu::Planes::kScratchBytes);

  groups.run([&](int64_t first, int64_t end, std::byte* scratch) {
    const auto at = [&](int64_t plane) {
      return cpu::Planes{input->dtype, scratch, plane * hx_w, hx_w};
    };
    for (int64_t i = first; i < end; ++i) {
      cpu::GradientSums weighted;
      for (int64_t plane = i * members; plane < (i + 1) * members; ++plane) {
        const cpu::GradientSums sums = at(plane).gradient_sums(dy, x, means[i]);
        dweights[plane] = sums.centred * rstds[i];
        dbiases[plane] = sums.plain;
        weighted.plain += sums.plain * weights[plane % c];
        weighted.centred += sums.centred * weights[plane % c];
      }
      if (!wanted.input) continue;
      auto terms =
          cpu::InputGradient::of(means[i], rstds[i], weighted, static_cast<double>(members * hx_w));
      for (int64_t plane = i * members; plane < (i + 1) * members; ++plane) {
        terms.scale = rstds[i] * weights[plane % c];
        at(plane).input_gradient(dy, x, dx, terms);
      }
    }
  });
  dx.finish();

  for (int64_t sample = 1; sample < n; ++sample) {
    for (int64_t channel = 0; channel < c; ++channel) {
      dweights[channel] += dweights[sample * c + channel];
      dbiases[channel] += dbiases[sample * c + channel];
    }
  }
  dweights.write(wanted.weight);
  dbiases.write(wanted.bias);
  return kOk;
}

}  // namespace openaclnn
