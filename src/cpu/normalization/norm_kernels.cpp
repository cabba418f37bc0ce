#include "cpu/maths/prelude.h"
#include "cpu/normalization/norm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/normalization/norm_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/maths/loops.inc"
#include "cpu/maths/stretches.inc"

// A mean in two parts, since a large one loses more in FLOAT than the deviations can spare.
template <class V>
struct Centre {
  V head;
  V tail;

  static HWY_INLINE Centre at(double mean) {
    return {narrowed<V>(mean), narrowed<V>(mean - static_cast<Lane<V>>(mean))};
  }
  HWY_INLINE V deviation(V x) const { return x - head - tail; }
};

// The corrected two-pass algorithm: the deviations from a rough mean also tell how far off it is.
template <class V, class T = Lane<V>>
Moments moments(const T* x, int64_t count) {
  const auto n = static_cast<double>(count);
  const auto rough =
      static_cast<T>(sum_over<V>(count, [&](auto at) HWY_ATTR { return at.load(x); }) / n);
  const auto [error, squares] = sums_over<V>(count, [&](auto at) HWY_ATTR {
    const V deviation = at.load(x) - splat<V>(rough);
    return Two<V>{deviation, deviation * deviation};
  });
  return {n, rough + error / n, std::max(squares - error * error / n, 0.0)};
}

template <class V, class T = Lane<V>>
double sum_of_squares(const T* x, int64_t count) {
  return sum_over<V>(count, [&](auto at) HWY_ATTR {
    const V value = at.load(x);
    return value * value;
  });
}

template <class Position, class V>
HWY_INLINE V weighted(Position at, V values, const Lane<V>* weight) {
  return weight != nullptr ? values * at.load(weight) : values;
}

template <class V, class T = Lane<V>>
void normalize(const T* x, const T* weight, const T* bias, T* y, int64_t count,
               Normalization normalization) {
  const auto centre = Centre<V>::at(normalization.mean);
  const V scale = narrowed<V>(normalization.scale);
  const V shift = narrowed<V>(normalization.shift);
  for_each_vector<V>(0, count, [&](auto at) HWY_ATTR {
    const V scaled = weighted(at, centre.deviation(at.load(x)) * scale, weight);
    at.store(scaled + (bias != nullptr ? at.load(bias) : shift), y);
  });
}

template <class V, class T = Lane<V>>
GradientSums gradient_sums(const T* dy, const T* x, const T* weight, int64_t count, double mean) {
  const auto centre = Centre<V>::at(mean);
  const auto [plain, centred] = sums_over<V>(count, [&](auto at) HWY_ATTR {
    const V gradient = weighted(at, at.load(dy), weight);
    return Two<V>{gradient, gradient * centre.deviation(at.load(x))};
  });
  return {plain, centred};
}

template <class V, class T = Lane<V>>
void input_gradient(const T* dy, const T* x, const T* weight, T* dx, int64_t count,
                    InputGradient terms) {
  const auto centre = Centre<V>::at(terms.mean);
  const V scale = narrowed<V>(terms.scale);
  const V slope = narrowed<V>(terms.slope);
  const V shift = narrowed<V>(terms.shift);
  for_each_vector<V>(0, count, [&](auto at) HWY_ATTR {
    const V direct = weighted(at, at.load(dy), weight) * scale;
    at.store(direct + (centre.deviation(at.load(x)) * slope + shift), dx);
  });
}

template <class V, class T = Lane<V>>
void add_parameter_gradients(const T* dy, const T* x, T* dweight, T* dbias, int64_t count, T mean,
                             T rstd) {
  for_each_vector<V>(0, count, [&](auto at) HWY_ATTR {
    const V gradient = at.load(dy);
    const V normalized = (at.load(x) - splat<V>(mean)) * splat<V>(rstd);
    at.store(at.load(dweight) + gradient * normalized, dweight);
    at.store(at.load(dbias) + gradient, dbias);
  });
}

template <class V, class T = Lane<V>>
void add(const T* a, const T* b, T* sum, int64_t count) {
  for_each_vector<V>(0, count, [&](auto at) HWY_ATTR { at.store(at.load(a) + at.load(b), sum); });
}

template <class V>
constexpr NormKernels<Lane<V>> kKernels = {
    moments<V>,        sum_of_squares<V>,          normalize<V>, gradient_sums<V>,
    input_gradient<V>, add_parameter_gradients<V>, add<V>};
template <bool kVectors>
constexpr auto kFloatKernels = kKernels<Floats<kVectors>>;

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {

template <>
const NormKernels<float>& norm_kernels() {
  return ByTarget<NormKernels<float>>(OPENACLNN_FOR_EACH_TARGET(kFloatKernels)).current();
}

template <>
const NormKernels<double>& norm_kernels() {
  return HWY_NAMESPACE::kKernels<double>;
}

}  // namespace openaclnn::cpu
#endif
