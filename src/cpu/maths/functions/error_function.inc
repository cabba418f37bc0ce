// erf and erfc for vectors of FLOAT, and erfinv for any T.

template <FloatVector V>
HWY_INLINE V erf(V x) {
  const V one = splat<V>(1);
  const V a = at_most(Abs(x), 4);  // The result is 1 from there on.
  // erf a = a + a P(a^2) for a <= 1, within 4e-8.
  const V near_zero = MulAdd(a,
                             polynomial(a * a, 0.12837912F, -0.37612325F, 0.11280175F,
                                        -0.026711227F, 0.004917484F, -0.00056312163F),
                             a);
  // erfc a = P(a - 2.5) for a from 1 to 4, within an absolute 9.4e-9.
  const V complement = polynomial(a - splat<V>(2.5F), 0.00040695266F, -0.0021781889F, 0.0054456764F,
                                  -0.008351716F, 0.008622686F, -0.006109301F, 0.0027973473F,
                                  -0.0005600669F, -0.0002584787F, 0.0002704F, -8.1257844e-05F,
                                  -1.7682369e-05F, 1.5768366e-05F, -5.092481e-07F, -8.961796e-07F);
  return CopySign(IfThenElse(a < one, near_zero, one - complement), x);
}

template <FloatVector V>
HWY_INLINE V erfc(V x) {
  const V one = splat<V>(1);
  const V two = splat<V>(2);
  const V a = at_most(Abs(x), 10.1F);  // The result is 0 or 2 from there on.
  const V square = a * a;
  const auto [n, fraction] = split_exp(Neg(square), NegMulAdd(a, a, square));
  // (1 + 2a) e^(a^2) erfc a is nearly flat, so the rounding of q costs little. It is
  // 1 + q P(q - 0.5) for a <= 10.1, within 1.7e-8.
  const V q = a / (a + two);
  const V excess =
      q * polynomial(q - splat<V>(0.5F), 0.5539568F, -1.4789691F, 1.6296865F, -0.6345074F,
                     -0.4655426F, 0.4155098F, 0.27430582F, -0.21319363F, -0.2058674F);
  const V product = one + (MulAdd(excess, fraction, fraction) + excess);
  const V upper_tail = times_power_of_two(product / MulAdd(two, a, one), n);
  return IfThenElse(x < splat<V>(0), two - upper_tail, upper_tail);
}

// Halley's method, from Winitzki's approximation. Each step triples its three correct digits.
template <class T>
HWY_INLINE T erfinv(T y) {
  using Real = Lane<T>;
  const T zero = splat<T>(0);
  const T one = splat<T>(1);
  const T a = Abs(y);
  const T logarithm = log1p(Neg(a * a));
  const T t = splat<T>(Real(M_2_PI / 0.147)) + splat<T>(0.5) * logarithm;
  const T q = logarithm * splat<T>(Real(-1 / 0.147));
  T x = Sqrt(q / (Sqrt(t * t + q) + t));
  for (int step = 0; step < (std::same_as<Real, float> ? 2 : 3); ++step) {
    // Near 1, only the complement has enough digits.
    const T excess = IfThenElse(a < splat<T>(0.75), erf(x) - a, (one - a) - erfc(x));
    const T newton = excess * splat<T>(Real(1 / M_2_SQRTPI)) * exp(x * x);
    x = x - newton / (one + x * newton);
  }
  x = IfThenElse(a == one, splat<T>(std::numeric_limits<Real>::infinity()), x);
  return IfThenElse(y == zero, y, IfThenElse(y < zero, Neg(x), x));
}
