#include "cpu/convolution/depthwise.h"
#include "cpu/maths/prelude.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/convolution/depthwise_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::spatial::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kBundledChannels>;
constexpr int64_t kLanes = hn::MaxLanes(Tag());

// to[i * to_step] += weight * from[i * from_step], for each channel.
HWY_INLINE void add_scaled(const float* weight, const float* from, int64_t from_step, float* to,
                           int64_t to_step, int64_t count) {
  const Tag d;
  for (int64_t lane = 0; lane < kBundledChannels; lane += kLanes) {
    const auto factor = hn::LoadU(d, weight + lane);
    for (int64_t i = 0; i < count; ++i) {
      const auto term = hn::LoadU(d, from + i * from_step * kBundledChannels + lane);
      float* const sum = to + i * to_step * kBundledChannels + lane;
      hn::StoreU(hn::MulAdd(factor, term, hn::LoadU(d, sum)), d, sum);
    }
  }
}

void add_to_features(const Bundle& bundle) {
  const auto [runs, stride, image, weight, features] = bundle;
  for (const TapRun run : runs) {
    add_scaled(weight + run.tap * kBundledChannels, image + run.source * kBundledChannels, stride,
               features + run.position * kBundledChannels, 1, run.count);
  }
}

void add_to_image(const Bundle& bundle) {
  const auto [runs, stride, image, weight, features] = bundle;
  for (const TapRun run : runs) {
    add_scaled(weight + run.tap * kBundledChannels, features + run.position * kBundledChannels, 1,
               image + run.source * kBundledChannels, stride, run.count);
  }
}

void add_to_weight(const Bundle& bundle) {
  const Tag d;
  const int64_t step = bundle.stride * kBundledChannels;
  for (const TapRun run : bundle.runs) {
    for (int64_t lane = 0; lane < kBundledChannels; lane += kLanes) {
      const float* x = bundle.image + run.source * kBundledChannels + lane;
      const float* y = bundle.features + run.position * kBundledChannels + lane;
      // Two sums take turns, so that neither waits for its last addition.
      auto sum = hn::Zero(d);
      auto other = hn::Zero(d);
      for (int64_t i = 0; i < run.count; ++i) {
        const auto next =
            hn::MulAdd(hn::LoadU(d, x + i * step), hn::LoadU(d, y + i * kBundledChannels), sum);
        sum = other;
        other = next;
      }
      float* const total = bundle.weight + run.tap * kBundledChannels + lane;
      hn::StoreU(hn::Add(hn::LoadU(d, total), hn::Add(sum, other)), d, total);
    }
  }
}

template <bool>
constexpr DepthwiseKernels kKernels = {add_to_features, add_to_image, add_to_weight};

}  // namespace
}  // namespace openaclnn::cpu::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu::spatial {
constinit const ByTarget<DepthwiseKernels> kDepthwiseKernels = OPENACLNN_FOR_EACH_TARGET(kKernels);
}  // namespace openaclnn::cpu::spatial
#endif
