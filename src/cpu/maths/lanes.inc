// The words that functors are written in. A functor's T is a vector of Highway's or a plain number,
// so Highway's words are given here for numbers too.

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class T>
HWY_INLINE auto GetLane(T value)
  requires Number<T>
{
  return value;
}

// The type of T's lanes.
template <class T>
using Lane = decltype(GetLane(std::declval<T>()));

template <class T>
HWY_INLINE T splat(Lane<T> value) {
  if constexpr (Number<T>) {
    return value;
  } else {
    return hn::Set(hn::DFromV<T>(), value);
  }
}

// Applies a function of numbers to each lane.
template <class Function, class T, std::same_as<T>... Others>
HWY_INLINE T each_lane(Function function, T first, Others... others) {
  if constexpr (Number<T>) {
    return static_cast<T>(function(first, others...));
  } else {
    const hn::DFromV<T> d;
    using Lanes = std::array<Lane<T>, hn::MaxLanes(hn::DFromV<T>())>;
    Lanes results;
    [&](const auto... lanes) HWY_ATTR {
      for (size_t i = 0; i < results.size(); ++i)
        results[i] = static_cast<Lane<T>>(function(lanes[i]...));
    }(std::bit_cast<Lanes>(first), std::bit_cast<Lanes>(others)...);
    return hn::LoadU(d, results.data());
  }
}

template <Number T>
HWY_INLINE T IfThenElse(bool condition, T yes, T no) {
  return condition ? yes : no;
}

template <Number T>
HWY_INLINE T Neg(T x) {
  return -x;
}

template <Number T>
HWY_INLINE T Abs(T x) {
  if constexpr (std::integral<T>) {
    return x < 0 ? -x : x;  // The lowest integer wraps, which std::abs does not promise.
  } else {
    return std::abs(x);
  }
}

template <Number T>
HWY_INLINE T Sqrt(T x) {
  return std::sqrt(x);
}

template <Number T>
HWY_INLINE T Round(T x) {
  return std::nearbyint(x);
}

template <Number T>
HWY_INLINE T Floor(T x) {
  return std::floor(x);
}

template <Number T>
HWY_INLINE T Ceil(T x) {
  return std::ceil(x);
}

template <Number T>
HWY_INLINE T Trunc(T x) {
  return std::trunc(x);
}

// Unlike Highway's Max and Min, these give NaN for NaN on every instruction set.
// NOLINTBEGIN(misc-redundant-expression): only NaN differs from itself.
template <class T>
HWY_INLINE T maximum(T a, T b) {
  return IfThenElse(b == b, IfThenElse(a < b, b, a), b);
}

template <class T>
HWY_INLINE T minimum(T a, T b) {
  return IfThenElse(b == b, IfThenElse(b < a, b, a), b);
}
// NOLINTEND(misc-redundant-expression)

// The type that an element is computed in.
template <class Element>
using Computed =
    std::conditional_t<Half<Element>, float,
                       std::conditional_t<std::same_as<Element, Boolean>, bool, Element>>;
