// asin, acos and atan for vectors of FLOAT.

inline constexpr float kHalfPi{M_PI_2};

// asin a up to a = 1/2, and acos a beyond, which is 2 asin sqrt((1 - a) / 2). Past 1, it is NaN.
template <FloatVector V>
HWY_INLINE V asin_or_acos(V a) {
  const V half = splat<V>(0.5F);
  const auto steep = a > half;
  const V square = IfThenElse(steep, NegMulAdd(a, half, half), a * a);
  const V s = IfThenElse(steep, Sqrt(square), a);
  // asin s = s + s^3 P(s^2) for s <= 0.5, within 4.9e-9.
  const V angle = MulAdd(
      s * square,
      polynomial(square, 0.16666752F, 0.074953094F, 0.045469154F, 0.024184743F, 0.042158388F), s);
  return IfThenElse(steep, angle + angle, angle);
}

template <FloatVector V>
HWY_INLINE V asin(V x) {
  const V angle = asin_or_acos(Abs(x));
  return CopySign(IfThenElse(Abs(x) > splat<V>(0.5F), splat<V>(kHalfPi) - angle, angle), x);
}

template <FloatVector V>
HWY_INLINE V acos(V x) {
  const V angle = CopySign(asin_or_acos(Abs(x)), x);
  const V near_ends = IfThenElseZero(x < splat<V>(0), splat<V>(2 * kHalfPi)) + angle;
  return IfThenElse(Abs(x) > splat<V>(0.5F), near_ends, splat<V>(kHalfPi) - angle);
}

template <FloatVector V>
HWY_INLINE V atan(V x) {
  const V a = Abs(x);
  const auto large = a > splat<V>(1);
  const V t = IfThenElse(large, splat<V>(1) / a, a);
  // atan t = t + t^3 P(t^2) for t <= 1, within 1.7e-8.
  const V angle = odd_polynomial(t, -0.33333153F, 0.19993769F, -0.14211024F, 0.10665893F,
                                 -0.075519934F, 0.043209426F, -0.01636652F, 0.0029203598F);
  return CopySign(IfThenElse(large, splat<V>(kHalfPi) - angle, angle), x);
}
