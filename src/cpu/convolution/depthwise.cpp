#include "cpu/convolution/depthwise.h"

#include <cstring>
#include <vector>

#include "cpu/kernels/kernels.h"
#include "cpu/pieces.h"
#include "cpu/spatial/rows.h"

namespace openaclnn::cpu::spatial {
namespace {

// All taps visit this many positions before any goes on, so they meet in the first-level cache.
constexpr int64_t kPositionsAtOnce = 256;

// They are the same for every plane, and finding one takes as long as computing a short one.
std::vector<TapRun> list_runs(const Window& window) {
  std::vector<TapRun> runs;
  const int64_t taps = window.taps();
  const int64_t outputs = window.outputs();
  for (int64_t first = 0; first < outputs; first += kPositionsAtOnce) {
    const Range positions{first, std::min(first + kPositionsAtOnce, outputs)};
    for (int64_t tap = 0; tap < taps; ++tap)
      for_each_run(window, tap, positions, [&](const Run& run) { runs.push_back({run, tap}); });
  }
  return runs;
}

// A tensor as planes, and a thread's buffers for some of them.
struct Interleaved {
  const View& tensor;
  int64_t plane_size;
  float* bundled;
  float* widened;

  void load(Range planes) const {
    if (planes.size() < kBundledChannels) clear();
    const float* from =
        read_widened(tensor, planes.first * plane_size, planes.size() * plane_size, widened);
    transpose(from, plane_size, planes.size(), plane_size, bundled, kBundledChannels);
  }

  void store(Range planes) const {
    float* const to = widened_place(tensor, planes.first * plane_size, widened);
    transpose(bundled, kBundledChannels, plane_size, planes.size(), to, plane_size);
    write_narrowed(tensor, planes.first * plane_size, planes.size() * plane_size, to);
  }

  void clear() const {
    std::memset(bundled, 0, static_cast<size_t>(plane_size * kBundledChannels) * sizeof(float));
  }

  void start(const std::byte* bias, Range channels) const {
    if (bias == nullptr) return clear();
    std::array<float, kBundledChannels> first = {};
    std::copy_n(reinterpret_cast<const float*>(bias) + channels.first, channels.size(),
                first.begin());
    for (int64_t i = 0; i < plane_size; ++i)
      std::memcpy(bundled + i * kBundledChannels, first.data(), sizeof(first));
  }

 private:
  static void transpose(const float* from, int64_t from_pitch, int64_t rows, int64_t columns,
                        float* to, int64_t to_pitch) {
    constexpr int64_t kSize = sizeof(float);
    current_kernels().transpose({reinterpret_cast<std::byte*>(to),
                                 reinterpret_cast<const std::byte*>(from),
                                 {rows, kSize, from_pitch * kSize},
                                 {columns, to_pitch * kSize, kSize},
                                 kSize});
  }
};

// A task owns a bundle of channels: of one sample, or for the weight, of all samples in order.
class Depthwise final : public PreparedConvolution {
 public:
  explicit Depthwise(const ConvolutionProblem& problem) : p_(problem) {}

  void run() const override {
    tasks_.run([&](int64_t first, int64_t end, std::byte* scratch) {
      for (int64_t task = first; task < end; ++task) {
        const int64_t channel = task % bundles_ * kBundledChannels;
        compute({channel, std::min(channel + kBundledChannels, p_.groups)}, task / bundles_,
                reinterpret_cast<float*>(scratch));
      }
    });
  }

 private:
  void compute(Range channels, int64_t sample, float* scratch) const {
    float* const widened = scratch + bundled_floats_;
    const Interleaved image{p_.image, p_.window.inputs(), scratch, widened};
    const Interleaved features{p_.features, p_.window.outputs(),
                               image.bundled + image.plane_size * kBundledChannels, widened};
    const Interleaved weight{p_.weight, p_.window.taps(),
                             features.bundled + features.plane_size * kBundledChannels, widened};
    const Bundle bundle{runs_, p_.window.slides[2].stride, image.bundled, weight.bundled,
                        features.bundled};
    const DepthwiseKernels& kernels = kDepthwiseKernels.current();
    const auto planes = [&](int64_t of) {
      return Range{of * p_.groups + channels.first, of * p_.groups + channels.end};
    };

    if (p_.unknown == Unknown::weight) {
      weight.clear();
      for (int64_t each = 0; each < p_.batch; ++each) {
        image.load(planes(each));
        features.load(planes(each));
        kernels.add_to_weight(bundle);
      }
      return weight.store(channels);
    }
    const bool is_forward = p_.unknown == Unknown::features;
    const Interleaved& sums = is_forward ? features : image;
    weight.load(channels);
    (is_forward ? image : features).load(planes(sample));
    sums.start(p_.bias, channels);
    (is_forward ? kernels.add_to_features : kernels.add_to_image)(bundle);
    sums.store(planes(sample));
  }

  ConvolutionProblem p_;
  std::vector<TapRun> runs_ = list_runs(p_.window);
  int64_t bundles_ = divide_up(p_.groups, kBundledChannels);
  int64_t samples_each_ = p_.unknown == Unknown::weight ? p_.batch : 1;
  int64_t bundled_floats_ =
      (p_.window.inputs() + p_.window.outputs() + p_.window.taps()) * kBundledChannels;
  Parallel tasks_{p_.batch / samples_each_ * bundles_,
                  cost_of(samples_each_, p_.window.outputs(), p_.window.taps() + kBundledChannels),
                  2 * bundled_floats_* int64_t{sizeof(float)}};
};

}  // namespace

bool suits_depthwise(const ConvolutionProblem& problem) {
  constexpr int64_t kMostRuns = 1 << 18;
  const Window& window = problem.window;
  const int64_t runs_per_tap =
      window.outputs() / window.slides[2].output + window.outputs() / kPositionsAtOnce;
  return problem.image_channels == 1 && problem.feature_channels == 1 &&
         problem.groups >= kBundledChannels / 2 && problem.weight.size <= sizeof(float) &&
         runs_per_tap <= kMostRuns / window.taps();
}

std::unique_ptr<PreparedConvolution> prepare_depthwise(const ConvolutionProblem& problem) {
  return std::make_unique<Depthwise>(problem);
}

}  // namespace openaclnn::cpu::spatial
