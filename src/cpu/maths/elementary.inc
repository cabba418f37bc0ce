// Functors for `map` that are within 4 ULP of the true value.

#include "cpu/maths/functions.inc"

struct Acos : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return acos(x);
  }
};

struct Acosh : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return in_double(std::acosh, x);
  }
};

struct Asin : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return asin(x);
  }
};

struct Asinh : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return in_double(std::asinh, x);
  }
};

struct Atan : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return atan(x);
  }
};

struct Atan2 : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T y, T x) {
    return static_cast<T>(std::atan2(double{y}, double{x}));
  }
};

struct Atanh : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return in_double(std::atanh, x);
  }
};

struct Cos : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return cos(x);
  }
};

struct Cosh : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return cosh(x);
  }
};

struct Erf : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return erf(x);
  }
};

struct Erfc : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return erfc(x);
  }
};

struct Erfinv : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return erfinv(x);
  }
};

struct Exp : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return exp(x);
  }
};

struct Exp2 : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return exp2(x);
  }
};

struct Expm1 : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return expm1(x);
  }
};

struct Log : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return log(x);
  }
};

struct Log10 : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return log10(x);
  }
};

struct Log1p : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return log1p(x);
  }
};

struct Log2 : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return log2(x);
  }
};

struct Sin : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return sin(x);
  }
};

struct Sinh : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return sinh(x);
  }
};

struct Tan : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return tan(x);
  }
};

struct Tanh : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return tanh(x);
  }
};

struct Sigmoid : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return sigmoid(x);
  }
};

struct XLogY : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T y) {
    const T zero = splat<T>(0);
    const T zero_or_nan = IfThenElse(y == y, zero, y);  // NOLINT(misc-redundant-expression)
    return IfThenElse(x == zero, zero_or_nan, x * log(y));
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

struct Pow : loops::ForFloat {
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
