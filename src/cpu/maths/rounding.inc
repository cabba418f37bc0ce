// Functors for `map` that round, or divide to a whole number. Their results have the same bits on
// every instruction set.

struct RoundToEven : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    if constexpr (std::integral<T>) {
      return x;
    } else {
      return Round(x);
    }
  }
};

struct RoundDown : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    if constexpr (std::integral<T>) {
      return x;
    } else {
      return Floor(x);
    }
  }
};

struct RoundUp : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    if constexpr (std::integral<T>) {
      return x;
    } else {
      return Ceil(x);
    }
  }
};

struct RoundToZero : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    if constexpr (std::integral<T>) {
      return x;
    } else {
      return Trunc(x);
    }
  }
};

struct Fraction : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return x - Trunc(x);
  }
};

struct RoundToDecimals : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T decimals) {
    const double places = GetLane(decimals);
    const T scale = splat<T>(static_cast<Lane<T>>(std::pow(10.0, std::abs(places))));
    return places < 0 ? Round(x / scale) * scale : Round(x * scale) / scale;
  }
};

// Operators refuse an integer divisor of 0 beforehand, but no value may trap: nor may the lowest
// integer over -1.
HWY_INLINE bool may_trap(int64_t divisor) { return divisor == 0 || divisor == -1; }

struct TruncatedQuotient : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    if constexpr (std::integral<T>) {
      return may_trap(b) ? a * b : a / b;
    } else {
      return std::trunc(a / b);
    }
  }
};

template <class Narrow>
struct TruncatedNarrowQuotient : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    const Narrow quotient = Narrow::from(static_cast<float>(a) / static_cast<float>(b));
    return cast<T>(std::trunc(quotient.to_float()));
  }
};
using TruncatedFloat16Quotient = TruncatedNarrowQuotient<Float16>;
using TruncatedBFloat16Quotient = TruncatedNarrowQuotient<BFloat16>;

// It has the sign of the dividend.
struct TruncatedRemainder : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    if constexpr (std::integral<T>) {
      return may_trap(b) ? 0 : a % b;
    } else {
      return std::fmod(a, b);
    }
  }
};

// Whether the truncated quotient that leaves this remainder lies above the true one.
template <class T>
HWY_INLINE bool was_rounded_up(T remainder, T divisor) {
  return remainder != 0 && (remainder < 0) != (divisor < 0);
}

// It has the sign of the divisor.
struct FlooredRemainder : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    const T remainder = TruncatedRemainder::apply(a, b);
    return was_rounded_up(remainder, b) ? remainder + b : remainder;
  }
};

struct FlooredQuotient : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    const T remainder = TruncatedRemainder::apply(a, b);
    const T excess = was_rounded_up(remainder, b) ? 1 : 0;
    if constexpr (std::integral<T>) {
      return TruncatedQuotient::apply(a, b) - excess;
    } else {
      if (b == 0) return a / b;
      // Flooring a / b would be 1 too high where the division rounds up to a whole number.
      const T nearly_whole = (a - remainder) / b - excess;
      if (nearly_whole == 0) return std::copysign(T{0}, a / b);
      const T below = std::floor(nearly_whole);
      return nearly_whole - below > T{0.5} ? below + 1 : below;
    }
  }
};
