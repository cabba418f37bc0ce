// Functors for `map` that are within 4 ULP of the true value.

#include "cpu/maths/functions.inc"

struct Acos {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return acos(x);
  }
};

struct Asin {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return asin(x);
  }
};

struct Atan {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return atan(x);
  }
};

struct Cos {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return cos(x);
  }
};

struct Cosh {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return cosh(x);
  }
};

struct Erf {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return erf(x);
  }
};

struct Erfc {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return erfc(x);
  }
};

struct Exp {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return exp(x);
  }
};

struct Expm1 {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return expm1(x);
  }
};

struct Log {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return log(x);
  }
};

struct Log10 {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return log10(x);
  }
};

struct Log1p {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return log1p(x);
  }
};

struct Log2 {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return log2(x);
  }
};

struct Sin {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return sin(x);
  }
};

struct Sinh {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return sinh(x);
  }
};

struct Tan {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return tan(x);
  }
};

struct Tanh {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return tanh(x);
  }
};

struct Sigmoid {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return sigmoid(x);
  }
};

// It wraps. With a negative exponent, it is the integer part of the true value, or 0 for a base of
// 0.
template <std::integral T>
HWY_INLINE T integer_power(T base, T exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  T power = 1;
  for (auto bits = static_cast<std::make_unsigned_t<T>>(exponent); bits != 0; bits /= 2) {
    if (bits % 2 != 0) power *= base;
    base *= base;
  }
  return power;
}

struct Pow {
  template <class T>
  static HWY_INLINE T apply(T base, T exponent) {
    if constexpr (std::integral<Lane<T>>) {
      return each_lane(integer_power<Lane<T>>, base, exponent);
    } else {
      return pow(base, exponent);
    }
  }
};

// PyTorch treats these exponents apart, and so differs from pow for -0 and -inf.
struct PowScalar {
  template <class T>
  static HWY_INLINE T apply(T base, T exponents) {
    const auto exponent = GetLane(exponents);
    if (exponent == 2) return base * base;
    if (exponent == 3) return base * base * base;
    if constexpr (std::floating_point<Lane<T>>) {
      if (exponent == 0.5) return Sqrt(base);
      if (exponent == -0.5) return splat<T>(1) / Sqrt(base);
      if (exponent == -1) return splat<T>(1) / base;
      if (exponent == -2) return splat<T>(1) / (base * base);
    }
    return Pow::apply(base, exponents);
  }
};
