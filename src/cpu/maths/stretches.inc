// Loops and sums over a stretch of adjacent elements, for kernels that are written once for vectors
// and for plain numbers. A loop's body gets a position, through which it loads and stores.

template <bool kVectors>
using Floats = std::conditional_t<kVectors, hn::Vec<hn::ScalableTag<float>>, float>;

template <class V>
inline constexpr auto kWidth = static_cast<int64_t>(sizeof(V) / sizeof(Lane<V>));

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

// It goes through a buffer, since masked loads and stores may fault on some processors.
template <class V>
struct PartialVector {
  using Buffer = std::array<Lane<V>, kWidth<V>>;

  int64_t index;
  size_t count;

  HWY_INLINE V load(const Lane<V>* array) const {
    Buffer lanes{};
    std::memcpy(lanes.data(), array + index, count * sizeof(Lane<V>));
    return WholeVector<V>{0}.load(lanes.data());
  }
  HWY_INLINE void store(V values, Lane<V>* array) const {
    Buffer lanes;
    WholeVector<V>{0}.store(values, lanes.data());
    std::memcpy(array + index, lanes.data(), count * sizeof(Lane<V>));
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
