// exp, exp2, expm1 and sigmoid for vectors of FLOAT.

// e^(x + tail), for |x| up to 170. The tail, if any, is what x lost to rounding.
template <FloatVector V, std::same_as<V>... Tail>
HWY_INLINE Split<V> split_exp(V x, Tail... tail) {
  constexpr float kLn2{M_LN2};
  constexpr auto kLn2Tail = static_cast<float>(M_LN2 - kLn2);
  const V n = round_product(x, float{M_LOG2E});
  const V head = NegMulAdd(n, splat<V>(kLn2), x);  // Exact.
  const V r = NegMulAdd(n, splat<V>(kLn2Tail), (head + ... + tail));
  // e^r - 1 = r + r^2 P(r) for |r| <= 0.347, within 1.4e-8.
  return {n,
          MulAdd(r * r,
                 polynomial(r, 0.49999997F, 0.16666546F, 0.041667428F, 0.008366277F, 0.0013871405F),
                 r)};
}

// x * 2^n, for an integer n from -252 to 254. Two factors reach the subnormals and infinity.
template <FloatVector V>
HWY_INLINE V times_power_of_two(V x, V n) {
  const auto both = bits_of(n + splat<V>(kRounder<V> + 2 * 127));
  const auto first = hn::ShiftRight<1>(both);
  return x * from_bits<V>(hn::ShiftLeft<23>(first)) * from_bits<V>(hn::ShiftLeft<23>(both - first));
}

template <FloatVector V>
HWY_INLINE V exp(V x) {
  // Masked scores are common, and some processors are slow to underflow.
  const auto vanishes = x < splat<V>(-104);
  const auto [n, fraction] = split_exp(at_most(IfThenZeroElse(vanishes, x), 89));
  return IfThenZeroElse(vanishes, times_power_of_two(splat<V>(1) + fraction, n));
}

template <FloatVector V>
HWY_INLINE V exp2(V x) {
  const V limited = at_least(at_most(x, 129), -152);
  const V whole = Round(limited);
  const auto [n, fraction] = split_exp((limited - whole) * splat<V>(float{M_LN2}));
  return times_power_of_two(splat<V>(1) + fraction, whole + n);
}

template <FloatVector V>
HWY_INLINE V expm1(V x) {
  const auto [n, fraction] = split_exp(at_least(at_most(x, 89), -20));
  // Half of the result comes first, since 2^n may overflow where the result does not.
  const V power = power_of_two(n - splat<V>(1));
  const V half = MulAdd(power, fraction, power - splat<V>(0.5F));
  return IfThenElse(Abs(x) < splat<V>(0x1p-25F), x, half + half);
}

template <FloatVector V>
HWY_INLINE V sigmoid(V x) {
  const V one = splat<V>(1);
  const V decay = exp(Neg(Abs(x)));
  return IfThenElse(x < splat<V>(0), decay, one) / (one + decay);
}
