// Loops and sums over a stretch of adjacent elements, for kernels that are written once for vectors
// and for plain numbers. A loop's body gets a position, through which it loads and stores.

template <bool kVectors>
using Floats = std::conditional_t<kVectors, hn::Vec<hn::ScalableTag<float>>, float>;

template <class V>
inline constexpr auto kWidth = static_cast<int64_t>(hn::MaxLanes(hn::DFromV<V>()));
template <Number V>
inline constexpr int64_t kWidth<V> = 1;

template <class V>
HWY_INLINE V narrowed(double value) {
  return splat<V>(static_cast<Lane<V>>(value));
}

template <class V>
struct WholeVector {
  int64_t index;

  HWY_INLINE V load(const Lane<V>* array) const {
    if constexpr (Number<V>) {
      return array[index];
    } else {
      return hn::LoadU(hn::DFromV<V>(), array + index);
    }
  }
  HWY_INLINE void store(V values, Lane<V>* array) const {
    if constexpr (Number<V>) {
      array[index] = values;
    } else {
      hn::StoreU(values, hn::DFromV<V>(), array + index);
    }
  }
  // Replaces the lanes that lie past the end of the stretch.
  HWY_INLINE V padded(V values, Lane<V> /*padding*/) const { return values; }
};

// Only x86 has masked loads and stores that leave the other lanes' memory alone.
template <class V>
struct PartialVector {
  int64_t index;
  size_t count;

  HWY_INLINE V load(const Lane<V>* array) const {
    const hn::DFromV<V> d;
#if HWY_ARCH_X86
    return hn::MaskedLoad(hn::FirstN(d, count), d, array + index);
#else
    std::array<Lane<V>, kWidth<V>> lanes{};
    std::copy_n(array + index, count, lanes.data());
    return hn::LoadU(d, lanes.data());
#endif
  }
  HWY_INLINE void store(V values, Lane<V>* array) const {
    const hn::DFromV<V> d;
#if HWY_ARCH_X86
    hn::BlendedStore(values, hn::FirstN(d, count), d, array + index);
#else
    std::array<Lane<V>, kWidth<V>> lanes;
    hn::StoreU(values, d, lanes.data());
    std::copy_n(lanes.data(), count, array + index);
#endif
  }
  HWY_INLINE V padded(V values, Lane<V> padding) const {
    return IfThenElse(hn::FirstN(hn::DFromV<V>(), count), values, splat<V>(padding));
  }
};

template <class V, class Body>
HWY_INLINE void for_each_vector(int64_t first, int64_t end, Body body) {
  for (; first + kWidth<V> <= end; first += kWidth<V>) body(WholeVector<V>{first});
  if constexpr (!Number<V>) {
    if (first < end) body(PartialVector<V>{first, static_cast<size_t>(end - first)});
  }
}

// Four sums that take turns, so that no addition waits for the one before it.
template <class V>
struct RunningSum {
  V a, b, c, d;

  static HWY_INLINE RunningSum zero() {
    return {splat<V>(0), splat<V>(0), splat<V>(0), splat<V>(0)};
  }
  HWY_INLINE RunningSum plus(V term) const { return {b, c, d, a + term}; }
  HWY_INLINE double total() const {
    const V lanes = (a + b) + (c + d);
    if constexpr (Number<V>) {
      return lanes;
    } else {
      return GetLane(hn::SumOfLanes(hn::DFromV<V>(), lanes));
    }
  }
};

template <class V>
struct Two {
  V first;
  V second;
};

// Two sums in one pass. Blocks are added up in DOUBLE, so the error does not grow with the length.
template <class V, class Terms>
HWY_INLINE Two<double> sums_over(int64_t count, Terms terms) {
  constexpr int64_t kBlock = 128 * kWidth<V>;
  Two<double> totals{0, 0};
  for (int64_t start = 0; start < count; start += kBlock) {
    auto first = RunningSum<V>::zero();
    auto second = first;
    for_each_vector<V>(start, std::min(start + kBlock, count), [&](auto at) HWY_ATTR {
      const Two<V> both = terms(at);
      first = first.plus(at.padded(both.first, 0));
      second = second.plus(at.padded(both.second, 0));
    });
    totals = {totals.first + first.total(), totals.second + second.total()};
  }
  return totals;
}

template <class V, class Term>
HWY_INLINE double sum_over(int64_t count, Term term) {
  return sums_over<V>(count, [&](auto at) HWY_ATTR { return Two<V>{term(at), splat<V>(0)}; }).first;
}
