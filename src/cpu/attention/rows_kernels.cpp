#include "cpu/attention/rows.h"
#include "cpu/maths/prelude.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/attention/rows_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/matmul/vectors.inc"
// This uses the one above.
#include "cpu/maths/functions.inc"

constexpr float kExcluded = -std::numeric_limits<float>::infinity();

// It passes over NaN, which reaches the result through the exponential.
template <class V>
float largest(const float* scores, int64_t count) {
  const auto larger = [](V best, V other)
                          HWY_ATTR { return IfThenElse(other > best, other, best); };
  V even = splat<V>(kExcluded), odd = even;
  for (int64_t i = 0; i < count; i += 2 * kLanes<V>) {
    even = larger(even, load_at<V>(scores, i));
    odd = larger(odd, load_at<V>(scores, i + kLanes<V>));
  }
  if constexpr (Number<V>) {
    return larger(even, odd);
  } else {
    return hn::GetLane(hn::MaxOfLanes(hn::DFromV<V>(), larger(even, odd)));
  }
}

// Weights below this are 0. They are far too small to count beside the largest, and products with
// them would be subnormal, which some processors take a hundred times as long for.
constexpr float kNegligibleExponent = -64;

template <class V>
HWY_INLINE V weight_of(V exponent) {
  const auto vanishes = exponent < splat<V>(kNegligibleExponent);
  if constexpr (Number<V>) {
    return vanishes ? 0 : std::exp(exponent);
  } else {
    const auto [n, fraction] = split_exp(IfThenZeroElse(vanishes, exponent));
    const V power = power_of_two(n);
    return IfThenZeroElse(vanishes, MulAdd(power, fraction, power));
  }
}

template <class V>
float exponentiate(float* scores, int64_t count, float shift, float factor) {
  V sum = splat<V>(0);
  for (int64_t i = 0; i < count; i += kLanes<V>) {
    const V weight = weight_of(load_at<V>(scores, i) - splat<V>(shift)) * splat<V>(factor);
    store_at(weight, scores, i);
    sum = sum + weight;
  }
  return sum_of_lanes(sum);
}

template <class V>
void through_softmax(float* gradients, const float* probabilities, int64_t count, float mean) {
  for (int64_t i = 0; i < count; i += kLanes<V>) {
    store_at(load_at<V>(probabilities, i) * (load_at<V>(gradients, i) - splat<V>(mean)), gradients,
             i);
  }
}

void exclude(float* HWY_RESTRICT scores, int64_t count, const std::byte* mask, int64_t stride) {
  const auto score = [](std::byte excludes) { return excludes != std::byte{0} ? kExcluded : 0; };
  if (stride == 1) {
    for (int64_t i = 0; i < count; ++i) scores[i] = score(mask[i]);
  } else {
    for (int64_t i = 0; i < count; ++i) scores[i] = score(mask[i * stride]);
  }
}

template <class V>
void drop(float* scores, int64_t count, const std::byte* kept, int64_t first_bit, float factor) {
  for (int64_t start = 0; start < count; start += kScoreStep) {
    const int64_t first = first_bit + start,
                  last = first_bit + std::min(start + kScoreStep, count) - 1;
    uint64_t bits = 0;
    for (int64_t byte = last / 8; byte >= first / 8; --byte)
      bits = bits << 8 | std::to_integer<uint64_t>(kept[byte]);
    bits >>= first % 8;
    for (int64_t i = start; i < start + kScoreStep; i += kLanes<V>, bits >>= kLanes<V>) {
      V factors;
      if constexpr (Number<V>) {
        factors = (bits & 1) != 0 ? factor : 0;
      } else {
        const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(bits);
        factors = IfThenElseZero(hn::LoadMaskBits(hn::DFromV<V>(), bytes.data()), splat<V>(factor));
      }
      store_at(load_at<V>(scores, i) * factors, scores, i);
    }
  }
}

void fill(float* first, float* end, float value) { std::fill(first, end, value); }

void scale(float* elements, int64_t count, float factor) {
  for (int64_t i = 0; i < count; ++i) elements[i] *= factor;
}

template <bool kAdjacent>
void rotate(const float* x, const float* cos, const float* sin, float* HWY_RESTRICT out,
            int64_t pairs) {
  for (int64_t pair = 0; pair < pairs; ++pair) {
    const int64_t i = kAdjacent ? 2 * pair : pair, j = kAdjacent ? i + 1 : i + pairs;
    out[i] = x[i] * cos[i] + -x[j] * sin[i];
    out[j] = x[j] * cos[j] + x[i] * sin[j];
  }
}

template <bool kVectors, class V = Vector<float, kVectors>>
constexpr AttentionKernels kKernels = {largest<V>, exponentiate<V>, through_softmax<V>,
                                       exclude,    drop<V>,         fill,
                                       scale,      rotate<false>,   rotate<true>};

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {
namespace {

constinit const ByTarget<AttentionKernels> kAttention = OPENACLNN_FOR_EACH_TARGET(kKernels);

}  // namespace

const AttentionKernels& attention_kernels() { return kAttention.current(); }

}  // namespace openaclnn::cpu
#endif
