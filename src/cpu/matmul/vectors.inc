// What lets the kernels of products and of attention be written once, for a vector or a number V.

namespace hn = hwy::HWY_NAMESPACE;

#include "cpu/kernels/vector/load.inc"
#include "cpu/maths/lanes.inc"

template <class T, bool kVectors>
using Vector = std::conditional_t<kVectors, hn::Vec<hn::ScalableTag<T>>, T>;

template <class V>
inline constexpr auto kLanes = int64_t{sizeof(V)} / int64_t{sizeof(Lane<V>)};

template <class V, class Element = Lane<V>>
HWY_INLINE V load_at(const void* elements, int64_t position) {
  const auto* from = static_cast<const std::byte*>(elements) + position * int64_t{sizeof(Element)};
  if constexpr (Number<V>) {
    return cast<V>(load<Element>(from));
  } else {
    return load_widened<Element>(hn::DFromV<V>(), from);
  }
}

template <class V>
HWY_INLINE void store_at(V value, Lane<V>* elements, int64_t position) {
  if constexpr (Number<V>) {
    elements[position] = value;
  } else {
    hn::StoreU(value, hn::DFromV<V>(), elements + position);
  }
}

template <class V>
HWY_INLINE V multiply_add(V a, V b, V sum) {
  if constexpr (Number<V>) {
    return a * b + sum;
  } else {
    return hn::MulAdd(a, b, sum);
  }
}

template <class V>
HWY_INLINE Lane<V> sum_of_lanes(V value) {
  if constexpr (Number<V>) {
    return value;
  } else if constexpr (sizeof(V) > 16) {
    const hn::Half<hn::DFromV<V>> half;
    return sum_of_lanes(LowerHalf(half, value) + UpperHalf(half, value));
  } else {
    return hn::GetLane(hn::SumOfLanes(hn::DFromV<V>(), value));
  }
}
