// sinh, cosh and tanh for vectors of FLOAT.

// e^x / 2 for x >= 0, which is finite a little further than e^x.
template <FloatVector V>
HWY_INLINE V half_exp(V x) {
  const auto [n, fraction] = split_exp(at_most(x, 90));
  return times_power_of_two(splat<V>(1) + fraction, n - splat<V>(1));
}

template <FloatVector V>
HWY_INLINE V cosh(V x) {
  const V half = half_exp(Abs(x));
  return half + splat<V>(0.25F) / half;
}

template <FloatVector V>
HWY_INLINE V sinh(V x) {
  const V a = Abs(x);
  const V half = half_exp(a);
  // sinh a = a + a^3 P(a^2) for a <= 1, within 2.4e-8.
  const V near_zero = odd_polynomial(a, 0.16666716F, 0.008330274F, 0.00020372833F);
  return CopySign(IfThenElse(a < splat<V>(1), near_zero, half - splat<V>(0.25F) / half), x);
}

template <FloatVector V>
HWY_INLINE V tanh(V x) {
  const V a = at_most(Abs(x), 10);  // The result is 1 from there on.
  const auto [n, fraction] = split_exp(a + a);
  const V power = power_of_two(n);
  const V growth = MulAdd(power, fraction, power - splat<V>(1));  // e^2a - 1
  return CopySign(growth / (growth + splat<V>(2)), x);
}
