// What the approximations of this folder are made from.
//
// Each polynomial is a minimax fit to libm in DOUBLE, by Lawson's reweighted least squares at 600
// Chebyshev nodes. Its coefficients were rounded one at a time from the lowest, and the others
// fitted again. The comment on each gives the form, the interval and the error of the fit, which is
// relative to the whole form unless it says otherwise.

template <class T>
concept FloatVector = !Number<T> && std::same_as<Lane<T>, float>;

// The constant term comes first.
template <class V, std::same_as<Lane<V>>... Higher>
HWY_INLINE V polynomial(V x, Lane<V> lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return splat<V>(lowest);
  } else {
    return MulAdd(polynomial(x, higher...), x, splat<V>(lowest));
  }
}

// x + x^3 P(x^2)
template <class V, class... Coefficients>
HWY_INLINE V odd_polynomial(V x, Coefficients... coefficients) {
  const V square = x * x;
  return MulAdd(x * square, polynomial(square, coefficients...), x);
}

// Both keep a NaN, which Highway's Min and Max drop on some instruction sets.
template <class V>
HWY_INLINE V at_most(V x, Lane<V> limit) {
  return IfThenElse(x > splat<V>(limit), splat<V>(limit), x);
}

template <class V>
HWY_INLINE V at_least(V x, Lane<V> limit) {
  return IfThenElse(x < splat<V>(limit), splat<V>(limit), x);
}

template <class V>
HWY_INLINE auto bits_of(V x) {
  return hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), x);
}

template <class V, class Bits>
HWY_INLINE V from_bits(Bits bits) {
  return hn::BitCast(hn::DFromV<V>(), bits);
}

template <class V>
inline constexpr int kFractionBits = std::numeric_limits<Lane<V>>::digits - 1;

// Adding this to a far smaller number rounds it to an integer, which the sum's low bits then hold.
template <class V>
inline constexpr auto kRounder = static_cast<Lane<V>>(uint64_t{3} << (kFractionBits<V> - 1));

// For an integer n within the normal exponents. Whatever n is, the result is no NaN.
template <class V>
HWY_INLINE V power_of_two(V n) {
  constexpr int kBias = std::numeric_limits<Lane<V>>::max_exponent - 1;
  return from_bits<V>(hn::ShiftLeft<kFractionBits<V>>(bits_of(n + splat<V>(kRounder<V> + kBias))));
}

// The integer nearest to x * factor.
template <class V>
HWY_INLINE V round_product(V x, Lane<V> factor) {
  return MulAdd(x, splat<V>(factor), splat<V>(kRounder<V>)) - splat<V>(kRounder<V>);
}

// 2^exponent * (1 + fraction)
template <class V>
struct Split {
  V exponent;
  V fraction;
};
