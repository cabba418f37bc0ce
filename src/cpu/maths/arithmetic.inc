// Functors for `map` whose results have the same bits on every instruction set.

struct Identity {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return x;
  }
};

struct Add {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return a + b;
  }
};

struct AddScaled {
  template <class T>
  static HWY_INLINE T apply(T a, T b, T alpha) {
    return a + alpha * b;
  }
};

struct Sub {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return a - b;
  }
};

struct SubScaled {
  template <class T>
  static HWY_INLINE T apply(T a, T b, T alpha) {
    return a - alpha * b;
  }
};

struct ReversedSubScaled : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T a, T b, T alpha) {
    return b - alpha * a;
  }
};

struct Mul {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return a * b;
  }
};

struct Div {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return a / b;
  }
};

struct Maximum {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return maximum(a, b);
  }
};

struct Minimum {
  template <class T>
  static HWY_INLINE T apply(T a, T b) {
    return minimum(a, b);
  }
};

struct Addcmul {
  template <class T>
  static HWY_INLINE T apply(T a, T b, T c, T value) {
    return a + value * b * c;
  }
};

struct Addcdiv {
  template <class T>
  static HWY_INLINE T apply(T a, T b, T c, T value) {
    return a + value * b / c;
  }
};

// From the nearer end, so that a weight of 0 or 1 is exact.
struct Lerp {
  template <class T>
  static HWY_INLINE T apply(T start, T end, T weight) {
    const T difference = end - start;
    return IfThenElse(Abs(weight) < splat<T>(0.5), start + weight * difference,
                      end - difference * (splat<T>(1) - weight));
  }
};

struct Absolute {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return Abs(x);
  }
};

struct Negative {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return Neg(x);
  }
};

// 0 for NaN, as in PyTorch.
struct Sign {
  template <class T>
  static HWY_INLINE T apply(T x) {
    const T zero = splat<T>(0);
    return IfThenElse(x > zero, splat<T>(1), IfThenElse(x < zero, splat<T>(-1), zero));
  }
};

struct Reciprocal {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return splat<T>(1) / x;
  }
};

struct SquareRoot {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return Sqrt(x);
  }
};

struct ReciprocalSquareRoot {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return splat<T>(1) / Sqrt(x);
  }
};

// The modes are those of `rounding` in spec/common.toml.
struct RoundOff {
  template <class T>
  static HWY_INLINE T apply(T x, T modes) {
    const auto mode = GetLane(modes);
    if (mode == 1) return Round(x);
    if (mode == 2) return Floor(x);
    if (mode == 3) return Ceil(x);
    return mode == 5 ? Trunc(x) : x - Trunc(x);
  }
};
