// BatchNorm and its gradient.
#include <cmath>

#include "cpu/dense/parallel.h"
#include "cpu/normalization/planes.h"
#include "ops/generated/normalization.h"
#include "ops/normalization/norms.h"

namespace openaclnn {
namespace {

Status require_channels(const Plan& plan, const Operand& input,
                        std::initializer_list<Operand> per_channel) {
  TRY(require_supported_dtype(plan, input));
  TRY(require_rank_between(input, 2, kMaxRank));
  TRY(require_supported_dtypes(plan, per_channel));
  for (const Operand& vector : per_channel) TRY(require_shape(vector, {input->axes()[1].extent}));
  return kOk;
}

Status require_statistics(const Operand& mean, const Operand& spread, bool training) {
  if (mean && spread) return kOk;
  return fail(ACLNN_ERR_PARAM_NULLPTR, "{} is NULL, but is needed when training is {}",
              (mean ? spread : mean).name(), training ? "true" : "false");
}

// Where each channel lies in the dense operands. Short planes would waste the vectors, so the
// channels then become the first axis, as they do for an input that is copied anyway.
class ChannelLayout {
 public:
  explicit ChannelLayout(const View& input)
      : dtype_(input.dtype), shape_(input), plane_(shape_.count(2, shape_.size())) {
    constexpr int64_t kShortestPlane = 16;
    channels_first_ = plane_ < kShortestPlane || !input.contiguous;
    if (!input.empty()) size_ = input.count / channels();
  }

  int64_t channels() const { return shape_[1]; }
  int64_t channel_size() const { return size_; }

  cpu::DenseInput read(const View& input) const { return {arranged(input), input.dtype}; }
  cpu::DenseOutput prepare(const Plan& plan, const Operand& out) const {
    if (!out || out->empty()) return {plan, Operand{}};
    return {plan, out, arranged(*out), out->dtype};
  }
  cpu::Planes planes(int64_t channel, std::byte* scratch) const {
    if (channels_first_ || size_ == 0) return {dtype_, scratch, channel * size_, size_};
    return {dtype_, scratch, channel * plane_, plane_, shape_[0], channels() * plane_};
  }

 private:
  Subview arranged(const View& view) const {
    return Subview(view).reshape(shape_).movedim(1, channels_first_ ? 0 : 1);
  }

  DType dtype_;
  Extents shape_;
  int64_t plane_;
  int64_t size_ = 0;
  bool channels_first_;
};

}  // namespace

Status BatchNorm::check() const {
  TRY(require_channels(plan, input, {weight, bias, running_mean, running_var}));
  if (!training) TRY(require_statistics(running_mean, running_var, training));
  if (training && input->empty())
    return invalid("input has shape {}, but training needs an element", Shape{input->axes()});
  TRY(require_result(input->dtype, Extents(*input), out));
  const DType dtype = statistic_type(*input, {weight, bias, running_mean, running_var});
  for (const Operand& saved : {save_mean, save_invstd}) {
    if (!training) TRY(describe_unused(dtype, saved));
    if (training || !saved->empty()) TRY(require_result(dtype, {input->axes()[1].extent}, saved));
  }
  return kOk;
}

Status BatchNorm::run() const {
  const ChannelLayout layout(*input);
  const int64_t channels = layout.channels();
  const cpu::DenseInput x = layout.read(*input);
  const Doubles weights(weight, channels, 1);
  const Doubles biases(bias, channels, 0);
  const Doubles running_means(running_mean, channels);
  const Doubles running_vars(running_var, channels);
  const cpu::DenseOutput y = layout.prepare(plan, out);
  const Doubles means(channels);
  const Doubles invstds(channels);
  const cpu::Parallel tasks(channels, layout.channel_size() * kNormCostPerElement,
                            cpu::Planes::kScratchBytes);

  tasks.run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t i = first; i < end; ++i) {
      const cpu::Planes planes = layout.planes(i, scratch);
      if (training) {
        const cpu::Moments moments = planes.moments(x);
        means[i] = moments.mean;
        // As in PyTorch, a constant channel stays finite without an eps.
        invstds[i] = moments.squares == 0 && eps == 0 ? 0 : moments.rstd(eps);
        const double unbiased = moments.squares / (moments.count - 1);
        running_means[i] = momentum * moments.mean + (1 - momentum) * running_means[i];
        running_vars[i] = momentum * unbiased + (1 - momentum) * running_vars[i];
      } else {
        means[i] = running_means[i];
        invstds[i] = 1 / std::sqrt(running_vars[i] + eps);
      }
      planes.normalize(x, y, {means[i], invstds[i] * weights[i], biases[i]});
    }
  });
  y.finish();
  means.write(save_mean);
  invstds.write(save_invstd);
  if (training) {
    running_means.write(running_mean);
    running_vars.write(running_var);
  }
  return kOk;
}

Status BatchNormBackward::check() const {
  const Operand& mean = training ? save_mean : running_mean;
  const Operand& spread = training ? save_invstd : running_var;
  TRY(require_statistics(mean, spread, training));
  TRY(require_channels(plan, input, {weight, mean, spread}));
  TRY(require_supported_dtype(plan, grad_out));
  TRY(require_shape(grad_out, Extents(*input)));
  return require_gradients(output_mask, {grad_input, grad_weight, grad_bias}, *input,
                           weight ? weight : mean, {input->axes()[1].extent});
}

Status BatchNormBackward::run() const {
  const NormGradients wanted =
      NormGradients{grad_input, grad_weight, grad_bias}.masked(output_mask);
  if (input->empty()) {
    write_zero_gradients(wanted);
    return kOk;
  }
  const ChannelLayout layout(*input);
  const int64_t channels = layout.channels();
  const cpu::DenseInput dy = layout.read(*grad_out);
  const cpu::DenseInput x = layout.read(*input);
  const Doubles weights(weight, channels, 1);
  const Doubles means(training ? save_mean : running_mean, channels);
  const Doubles spreads(training ? save_invstd : running_var, channels);
  const cpu::DenseOutput dx = layout.prepare(plan, wanted.input);
  const Doubles dweights(channels);
  const Doubles dbiases(channels);
  const cpu::Parallel tasks(channels, layout.channel_size() * 2 * kNormCostPerElement,
                            cpu::Planes::kScratchBytes);

  tasks.run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t i = first; i < end; ++i) {
      const cpu::Planes planes = layout.planes(i, scratch);
      const double invstd = training ? spreads[i] : 1 / std::sqrt(spreads[i] + eps);
      const cpu::GradientSums sums = planes.gradient_sums(dy, x, means[i]);
      dweights[i] = sums.centred * invstd;
      dbiases[i] = sums.plain;
      if (!wanted.input) continue;
      if (training) {
        auto terms = cpu::InputGradient::of(means[i], invstd,
                                            {sums.plain * weights[i], sums.centred * weights[i]},
                                            static_cast<double>(layout.channel_size()));
        terms.scale *= weights[i];
        planes.input_gradient(dy, x, dx, terms);
      } else {
        planes.normalize(dy, dx, {.mean = 0, .scale = invstd * weights[i]});
      }
    }
  });
  dx.finish();
  dweights.write(wanted.weight);
  dbiases.write(wanted.bias);
  return kOk;
}

}  // namespace openaclnn
