// log, log2, log10 and log1p for vectors of FLOAT.

// x, with 1 + fraction always between the square roots of 1/2 and 2. Where the logarithm is
// infinite or NaN, so is the exponent.
template <FloatVector V>
HWY_INLINE Split<V> split_log(V x) {
  const V zero = splat<V>(0);
  const V infinity = splat<V>(std::numeric_limits<float>::infinity());
  const auto subnormal = x < splat<V>(std::numeric_limits<float>::min());
  const V normal = x * IfThenElse(subnormal, splat<V>(0x1p23F), splat<V>(1));

  const hn::RebindToSigned<hn::DFromV<V>> integers;
  const auto bits = hn::BitCast(integers, normal);
  const auto lowest = hn::BitCast(integers, splat<V>(float{M_SQRT1_2}));
  const auto binades = hn::ShiftRight<23>(bits - lowest);
  const V fraction = from_bits<V>(bits - hn::ShiftLeft<23>(binades)) - splat<V>(1);
  const V exponent =
      hn::ConvertTo(hn::DFromV<V>(), binades) - IfThenElseZero(subnormal, splat<V>(23));

  // 0 * infinity makes the NaN of a negative x.
  const V corner = IfThenElse(x == zero, Neg(infinity), IfThenZeroElse(x < zero, x) * infinity);
  return {IfThenElse(And(x > zero, x < infinity), exponent, corner), fraction};
}

// log(1 + f) = f + f^2 P(f) for the fractions of split_log, within 3e-8.
template <FloatVector V>
HWY_INLINE V log_of_fraction(V f) {
  return MulAdd(f * f,
                polynomial(f, -0.4999999F, 0.33333948F, -0.25001785F, 0.19962156F, -0.16570026F,
                           0.14916778F, -0.14309928F, 0.087405816F),
                f);
}

template <FloatVector V>
HWY_INLINE V log(V x) {
  const auto [exponent, fraction] = split_log(x);
  return MulAdd(exponent, splat<V>(float{M_LN2}), log_of_fraction(fraction));
}

template <FloatVector V>
HWY_INLINE V log2(V x) {
  const auto [exponent, fraction] = split_log(x);
  return MulAdd(log_of_fraction(fraction), splat<V>(float{M_LOG2E}), exponent);
}

template <FloatVector V>
HWY_INLINE V log10(V x) {
  // log10(2) in two parts. Both are positive, so that an infinite exponent makes no NaN.
  constexpr float kHead = 0.30102998F;
  constexpr auto kTail = static_cast<float>(M_LN2 / M_LN10 - kHead);
  const auto [exponent, fraction] = split_log(x);
  const V rest =
      MulAdd(log_of_fraction(fraction), splat<V>(float{M_LOG10E}), exponent * splat<V>(kTail));
  return MulAdd(exponent, splat<V>(kHead), rest);
}

template <FloatVector V>
HWY_INLINE V log1p(V x) {
  const V one = splat<V>(1);
  const V sum = one + x;
  // What the sum lost to rounding, times the slope. Outside these bounds it is nothing or NaN.
  const V correction =
      IfThenElseZero(And(sum > splat<V>(0), sum < splat<V>(0x1p24F)), (x - (sum - one)) / sum);
  return CopySign(log(sum) + correction, x);
}
