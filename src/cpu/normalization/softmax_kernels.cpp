// Each formula is written once, for a line that is either one row or a vector of columns.
#include "cpu/maths/prelude.h"
#include "cpu/normalization/softmax.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/normalization/softmax_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/maths/loops.inc"
// These use the one above.
#include "cpu/maths/functions.inc"
#include "cpu/maths/stretches.inc"

// It may drop a NaN, which the sum of the exponentials then brings back.
template <class V>
HWY_INLINE V larger_of(V a, V b) {
  if constexpr (Number<V>) {
    return std::max(a, b);
  } else {
    return hn::Max(a, b);
  }
}

template <class V>
inline constexpr Lane<V> kMinusInfinity = -std::numeric_limits<Lane<V>>::infinity();

// Its sum and its largest element fill every lane.
template <class V>
struct Row {
  int64_t length;

  template <class Body>
  HWY_INLINE void each(Body body) const {
    for_each_vector<V>(0, length, body);
  }
  template <class Term>
  HWY_INLINE V sum(Term term) const {
    return narrowed<V>(sum_over<V>(length, term));
  }
  HWY_INLINE V largest(const Lane<V>* x) const {
    // Two take turns, as in RunningSum.
    Two<V> tops{splat<V>(kMinusInfinity<V>), splat<V>(kMinusInfinity<V>)};
    each([&](auto at) HWY_ATTR {
      tops = {tops.second, larger_of(tops.first, at.padded(at.load(x), kMinusInfinity<V>))};
    });
    const V lanes = larger_of(tops.first, tops.second);
    if constexpr (Number<V>) {
      return lanes;
    } else {
      return hn::MaxOfLanes(hn::DFromV<V>(), lanes);
    }
  }
};

// A column in each lane.
template <class V>
struct Columns {
  int64_t length;
  int64_t pitch;

  template <class Body>
  HWY_INLINE void each(Body body) const {
    for (int64_t i = 0; i < length; ++i) body(WholeVector<V>{i * pitch});
  }
  template <class Term>
  HWY_INLINE V sum(Term term) const {
    constexpr int64_t kBlock = 128;  // Sums of blocks lose less than one long sum.
    V total = splat<V>(0);
    for (int64_t start = 0; start < length; start += kBlock) {
      V block = splat<V>(0);
      for (int64_t i = start; i < std::min(start + kBlock, length); ++i)
        block = block + term(WholeVector<V>{i * pitch});
      total = total + block;
    }
    return total;
  }
  HWY_INLINE V largest(const Lane<V>* x) const {
    V top = splat<V>(kMinusInfinity<V>);
    each([&](auto at) HWY_ATTR { top = larger_of(top, at.load(x)); });
    return top;
  }
};

struct Softmax {
  template <class Line, class T>
  static HWY_INLINE void apply(Line line, const T* x, const T* /*gradient*/, T* y) {
    const auto top = line.largest(x);
    const auto sum = line.sum([&](auto at) HWY_ATTR {
      const auto power = exp(at.load(x) - top);
      at.store(power, y);
      return power;
    });
    const auto share = splat<std::remove_const_t<decltype(sum)>>(1) / sum;
    line.each([&](auto at) HWY_ATTR { at.store(at.load(y) * share, y); });
  }
};

struct LogSoftmax {
  template <class Line, class T>
  static HWY_INLINE void apply(Line line, const T* x, const T* /*gradient*/, T* y) {
    const auto top = line.largest(x);
    const auto log_sum = log(line.sum([&](auto at) HWY_ATTR { return exp(at.load(x) - top); }));
    // A large top would swallow log_sum, so they are not added first.
    line.each([&](auto at) HWY_ATTR { at.store(at.load(x) - top - log_sum, y); });
  }
};

struct SoftmaxBackward {
  template <class Line, class T>
  static HWY_INLINE void apply(Line line, const T* y, const T* dy, T* dx) {
    const auto dot = line.sum([&](auto at) HWY_ATTR { return at.load(dy) * at.load(y); });
    line.each([&](auto at) HWY_ATTR { at.store((at.load(dy) - dot) * at.load(y), dx); });
  }
};

struct LogSoftmaxBackward {
  template <class Line, class T>
  static HWY_INLINE void apply(Line line, const T* y, const T* dy, T* dx) {
    const auto sum = line.sum([&](auto at) HWY_ATTR { return at.load(dy); });
    line.each([&](auto at) HWY_ATTR { at.store(at.load(dy) - exp(at.load(y)) * sum, dx); });
  }
};

template <class Formula, class V>
void apply_to_rows(SoftmaxTile<Lane<V>> tile) {
  for (int64_t at = 0; at < tile.lines * tile.length; at += tile.length)
    Formula::apply(Row<V>{tile.length}, tile.values + at, tile.gradient + at, tile.out + at);
}

template <class Formula, class V>
void apply_to_columns(SoftmaxTile<Lane<V>> tile) {
  static_assert(kSoftmaxColumnStep % kWidth<V> == 0);
  const Columns<V> columns{tile.length, tile.lines};
  for (int64_t at = 0; at < tile.lines; at += kWidth<V>)
    Formula::apply(columns, tile.values + at, tile.gradient + at, tile.out + at);
}

template <class V, class T = Lane<V>>
double cross_entropy(const T* logits, const T* labels, T* gradient, int64_t length) {
  apply_to_rows<LogSoftmax, V>({logits, logits, gradient, 1, length});
  return -sum_over<V>(length, [&](auto at) HWY_ATTR {
    const V log_probability = at.load(gradient);
    const V label = at.load(labels);
    at.store(exp(log_probability) - label, gradient);
    return label * log_probability;
  });
}

template <class Formula, class V>
constexpr SoftmaxKernel<Lane<V>> kKernel = {apply_to_rows<Formula, V>,
                                            apply_to_columns<Formula, V>};

template <class V>
constexpr SoftmaxKernels<Lane<V>> kKernels = {kKernel<Softmax, V>, kKernel<LogSoftmax, V>,
                                              kKernel<SoftmaxBackward, V>,
                                              kKernel<LogSoftmaxBackward, V>, cross_entropy<V>};
template <bool kVectors>
constexpr auto kFloatKernels = kKernels<Floats<kVectors>>;

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {

template <>
const SoftmaxKernels<float>& softmax_kernels() {
  return ByTarget<SoftmaxKernels<float>>(OPENACLNN_FOR_EACH_TARGET(kFloatKernels)).current();
}

template <>
const SoftmaxKernels<double>& softmax_kernels() {
  return HWY_NAMESPACE::kKernels<double>;
}

}  // namespace openaclnn::cpu
#endif
