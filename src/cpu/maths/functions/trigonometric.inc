// sin, cos and tan for vectors of FLOAT.

// Three FLOATs of pi/2 are enough up to here. Larger angles go to libm.
inline constexpr float kLargestReducedAngle = 0x1p20F;

// quarters * pi/2 + rest. The rest may pass pi/4 a little, since 2/pi is rounded.
template <class V>
struct Angle {
  V quarters;
  V rest;
};

template <FloatVector V>
HWY_INLINE Angle<V> split_angle(V x) {
  const V first = splat<V>(0x1.921fb6p0F);
  const V second = splat<V>(-0x1.777a5cp-25F);
  const V third = splat<V>(-0x1.ee59dap-50F);
  const V n = round_product(x, float{M_2_PI});
  return {n, NegMulAdd(n, third, NegMulAdd(n, second, NegMulAdd(n, first, x)))};
}

// Of the integer n, in two's complement.
template <int kBit, FloatVector V>
HWY_INLINE auto has_bit(V n) {
  const auto bits = bits_of(n + splat<V>(kRounder<V>));
  return hn::RebindMask(hn::DFromV<V>(), TestBit(bits, splat<decltype(bits_of(n))>(1 << kBit)));
}

// sin(quarters * pi/2 + r)
template <FloatVector V>
HWY_INLINE V sine_of(V quarters, V r) {
  // For |r| <= 0.83, sin r = r + r^3 P(r^2) within 6.2e-9, and cos r = 1 + r^2 P(r^2)
  // within 2.2e-10.
  const V sine = odd_polynomial(r, -0.1666665F, 0.008331841F, -0.00019473875F);
  const V cosine = polynomial(r * r, 1.0F, -0.5F, 0.041666638F, -0.0013886951F, 2.4392235e-05F);
  const V value = IfThenElse(has_bit<0>(quarters), cosine, sine);
  return IfThenElse(has_bit<1>(quarters), Neg(value), value);
}

// `result`, but for the lanes where x is too large to reduce.
template <FloatVector V>
HWY_INLINE V with_huge_angles(double (*function)(double), V x, V result) {
  const auto huge = Abs(x) > splat<V>(kLargestReducedAngle);
  if (HWY_LIKELY(AllFalse(hn::DFromV<V>(), huge))) return result;
  return IfThenElse(huge, in_double(function, x), result);
}

// An odd function of x, from its value at |x|. Reducing x itself would lose the sign of -0.
template <FloatVector V>
HWY_INLINE V times_sign_of(V x, V value) {
  return Xor(value, And(x, splat<V>(-0.0F)));
}

template <FloatVector V>
HWY_INLINE V sin(V x) {
  const auto [quarters, rest] = split_angle(Abs(x));
  return with_huge_angles(std::sin, x, times_sign_of(x, sine_of(quarters, rest)));
}

template <FloatVector V>
HWY_INLINE V cos(V x) {
  const auto [quarters, rest] = split_angle(x);
  return with_huge_angles(std::cos, x, sine_of(quarters + splat<V>(1), rest));
}

template <FloatVector V>
HWY_INLINE V tan(V x) {
  const auto [quarters, r] = split_angle(Abs(x));
  // tan r = r + r^3 P(r^2) for |r| <= 0.83, within 3.7e-9.
  const V tangent = odd_polynomial(r, 0.33333376F, 0.1333179F, 0.054155562F, 0.020804409F,
                                   0.012033996F, -0.0013798872F, 0.0050774054F);
  const V turned = IfThenElse(has_bit<0>(quarters), splat<V>(-1) / tangent, tangent);
  return with_huge_angles(std::tan, x, times_sign_of(x, turned));
}
