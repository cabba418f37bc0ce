// The elementary functions of any T, lane by lane from libm in DOUBLE.

// Not inlined, so that all the functions share one loop.
template <class Real, size_t kCount>
HWY_NOINLINE void apply_in_place(double (*function)(double), std::array<Real, kCount>& lanes) {
  for (Real& lane : lanes) lane = static_cast<Real>(function(lane));
}

template <class T>
HWY_INLINE T in_double(double (*function)(double), T x) {
  if constexpr (Number<T>) {
    return static_cast<T>(function(x));
  } else {
    const hn::DFromV<T> d;
    std::array<Lane<T>, hn::MaxLanes(hn::DFromV<T>())> lanes;
    hn::StoreU(x, d, lanes.data());
    apply_in_place(function, lanes);
    return hn::LoadU(d, lanes.data());
  }
}

template <class T>
HWY_INLINE T acos(T x) {
  return in_double(std::acos, x);
}

template <class T>
HWY_INLINE T asin(T x) {
  return in_double(std::asin, x);
}

template <class T>
HWY_INLINE T atan(T x) {
  return in_double(std::atan, x);
}

template <class T>
HWY_INLINE T cos(T x) {
  return in_double(std::cos, x);
}

template <class T>
HWY_INLINE T cosh(T x) {
  return in_double(std::cosh, x);
}

template <class T>
HWY_INLINE T erf(T x) {
  return in_double(std::erf, x);
}

template <class T>
HWY_INLINE T erfc(T x) {
  return in_double(std::erfc, x);
}

template <class T>
HWY_INLINE T exp(T x) {
  return in_double(std::exp, x);
}

template <class T>
HWY_INLINE T exp2(T x) {
  return in_double(std::exp2, x);
}

template <class T>
HWY_INLINE T expm1(T x) {
  return in_double(std::expm1, x);
}

template <class T>
HWY_INLINE T log(T x) {
  return in_double(std::log, x);
}

template <class T>
HWY_INLINE T log10(T x) {
  return in_double(std::log10, x);
}

template <class T>
HWY_INLINE T log1p(T x) {
  return in_double(std::log1p, x);
}

template <class T>
HWY_INLINE T log2(T x) {
  return in_double(std::log2, x);
}

template <class T>
HWY_INLINE T sin(T x) {
  return in_double(std::sin, x);
}

template <class T>
HWY_INLINE T sinh(T x) {
  return in_double(std::sinh, x);
}

template <class T>
HWY_INLINE T tan(T x) {
  return in_double(std::tan, x);
}

template <class T>
HWY_INLINE T tanh(T x) {
  return in_double(std::tanh, x);
}

template <class T>
HWY_INLINE T pow(T base, T exponent) {
  return each_lane([](double x, double y) { return std::pow(x, y); }, base, exponent);
}

template <class T>
HWY_INLINE T sigmoid(T x) {
  return in_double(
      [](double value) {
        const double decay = std::exp(-std::abs(value));
        return (value < 0 ? decay : 1) / (1 + decay);
      },
      x);
}
