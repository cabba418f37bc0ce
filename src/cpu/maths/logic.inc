// Functors for `map` on truth values and bits.

// Models build their masks from tokens and positions, which are INT64.
struct Comparison : loops::Predicate {
  using Vectorised = loops::Types<float, int64_t>;
};

struct Equal : Comparison {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return a == b;
  }
};

struct NotEqual : Comparison {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return a != b;
  }
};

struct Less : Comparison {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return a < b;
  }
};

struct LessOrEqual : Comparison {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return a <= b;
  }
};

struct Greater : Comparison {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return a > b;
  }
};

struct GreaterOrEqual : Comparison {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return a >= b;
  }
};

struct Close : loops::Predicate {
  using Portable = loops::Types<float, double>;

  template <class T>
  static HWY_INLINE bool apply(T a, T b, T relative, T absolute, T equal_nan) {
    if (std::isnan(a) && std::isnan(b)) return equal_nan != 0;
    const T distance = std::abs(a - b);
    return a == b || (std::isfinite(distance) && distance <= absolute + std::abs(relative * b));
  }
};

struct Finite : loops::Predicate {
  template <class T>
  static HWY_INLINE bool apply(T x) {
    return std::isfinite(x);
  }
};

struct PositiveInfinity : loops::Predicate {
  template <class T>
  static HWY_INLINE bool apply(T x) {
    return std::floating_point<T> && x == std::numeric_limits<T>::infinity();
  }
};

struct NegativeInfinity : loops::Predicate {
  template <class T>
  static HWY_INLINE bool apply(T x) {
    return std::floating_point<T> && x == -std::numeric_limits<T>::infinity();
  }
};

struct SignBit : loops::Predicate {
  template <class T>
  static HWY_INLINE bool apply(T x) {
    return std::copysign(1.0, x) < 0;  // GCC 12 crashes when it vectorises std::signbit.
  }
};

struct LogicalNot : loops::Predicate {
  template <class T>
  static HWY_INLINE bool apply(T x) {
    return x == 0;
  }
};

struct LogicalAnd : loops::Predicate {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return a != 0 && b != 0;
  }
};

struct LogicalOr : loops::Predicate {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return a != 0 || b != 0;
  }
};

struct LogicalXor : loops::Predicate {
  template <class T>
  static HWY_INLINE bool apply(T a, T b) {
    return (a != 0) != (b != 0);
  }
};

struct OnBits : loops::Plain {
  using Portable = loops::Types<int32_t, int64_t, Boolean>;
};

struct BitwiseNot : OnBits {
  template <class T>
  static HWY_INLINE T apply(T x) {
    if constexpr (std::same_as<T, bool>) {
      return !x;
    } else {
      return ~x;
    }
  }
};

struct BitwiseAnd : OnBits {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return a & b;
  }
};

struct BitwiseOr : OnBits {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return a | b;
  }
};

struct BitwiseXor : OnBits {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return a ^ b;
  }
};

// A count that is negative or too large shifts every bit out.
struct Shift : loops::Plain {
  using Portable = loops::Types<int64_t>;

  static HWY_INLINE bool is_in_range(int64_t count) { return count >= 0 && count < 64; }
};

struct LeftShift : Shift {
  static HWY_INLINE int64_t apply(int64_t x, int64_t count) {
    return is_in_range(count) ? x << count : 0;
  }
};

struct RightShift : Shift {
  static HWY_INLINE int64_t apply(int64_t x, int64_t count) {
    return x >> (is_in_range(count) ? count : 63);
  }
};
