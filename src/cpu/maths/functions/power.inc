// pow for vectors of FLOAT. The exponent magnifies the error of the logarithm, so the work is done
// in DOUBLE. That also makes a result exact if FLOAT can hold it.

// (2^binades * (1 + fraction))^y, as far as FLOAT's range needs it.
template <class V>
HWY_INLINE V power_in_double(V binades, V fraction, V y) {
  // log2((1 + s) / (1 - s)) = s P(s^2) for |s| <= 0.1716, within 4.2e-12.
  const V s = fraction / (fraction + splat<V>(2));
  const V logarithm =
      MulAdd(s,
             polynomial(s * s, 2.8853900817900224, 0.9617966733588793, 0.5770835843349017,
                        0.4116726812486936, 0.34073167922150327),
             binades);
  const V product = at_least(at_most(y * logarithm, 200), -200);
  const V n = Round(product);
  // 2^r = 1 + r P(r) for |r| <= 0.5, within 4.7e-11.
  return power_of_two(n) * polynomial(product - n, 1.0, 0.6931471807045438, 0.24022651066564618,
                                      0.05550410365965259, 0.009618038131650585,
                                      0.001333393507249774, 0.0001546675642781369,
                                      1.5196153199034133e-05);
}

template <FloatVector V>
HWY_INLINE V pow(V base, V exponent) {
  const V half_exponent = exponent * splat<V>(0.5F);
  const auto whole = Floor(exponent) == exponent;
  const auto odd = And(whole, Floor(half_exponent) < half_exponent);
  // Any other negative base stays so, and gives NaN.
  const auto real = Or(whole, base == splat<V>(-std::numeric_limits<float>::infinity()));
  const V x = IfThenElse(real, Abs(base), base);
  const auto [binades, fraction] = split_log(x);

  const hn::Half<hn::DFromV<V>> half;
  const hn::Repartition<double, hn::DFromV<V>> wide;
  const auto lower = power_in_double(hn::PromoteTo(wide, LowerHalf(half, binades)),
                                     hn::PromoteTo(wide, LowerHalf(half, fraction)),
                                     hn::PromoteTo(wide, LowerHalf(half, exponent)));
  const auto upper = power_in_double(hn::PromoteTo(wide, UpperHalf(half, binades)),
                                     hn::PromoteTo(wide, UpperHalf(half, fraction)),
                                     hn::PromoteTo(wide, UpperHalf(half, exponent)));
  const V power = Combine(hn::DFromV<V>(), hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));

  // These give 1 even beside an infinity or a NaN.
  const V one = splat<V>(1);
  const V magnitude = IfThenElse(Or(x == one, exponent == splat<V>(0)), one, power);
  return IfThenElse(odd, CopySign(magnitude, base), magnitude);
}
