// Functors for `map` that choose among a few simple values. Their results have the same bits on
// every instruction set. Which side of a condition NaN falls on is as in PyTorch.

struct Selection : loops::ForModels {
  using Portable = loops::Types<float, double, int64_t, Boolean>;
};

struct Where : Selection {
  template <class Mask, class T>
  static HWY_INLINE T apply(Mask condition, T yes, T no) {
    return IfThenElse(condition, yes, no);
  }
};

struct MaskedFill : Selection {
  template <class T, class Mask>
  static HWY_INLINE T apply(T x, Mask mask, T value) {
    return IfThenElse(mask, value, x);
  }
};

struct Clamp : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x, T low, T high) {
    return minimum(maximum(x, low), high);
  }
};

struct NanToNumber : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, [[maybe_unused]] T nan, [[maybe_unused]] T highest,
                            [[maybe_unused]] T lowest) {
    if constexpr (std::integral<T>) {
      return x;
    } else {
      const T infinity = splat<T>(std::numeric_limits<Lane<T>>::infinity());
      const T number = IfThenElse(x == x, x, nan);  // NOLINT(misc-redundant-expression)
      return IfThenElse(x == infinity, highest, IfThenElse(x == Neg(infinity), lowest, number));
    }
  }
};

struct Relu : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return IfThenElse(x < splat<T>(0), splat<T>(0), x);
  }
};

struct Threshold : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T threshold, T value) {
    return IfThenElse(x <= threshold, value, x);
  }
};

struct ThresholdGradient : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x, T threshold) {
    return IfThenElse(x <= threshold, splat<T>(0), gradient);
  }
};

struct LeakyRelu : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x, T slope) {
    return IfThenElse(x > splat<T>(0), x, x * slope);
  }
};

struct LeakyReluGradient : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x, T slope) {
    return IfThenElse(x > splat<T>(0), gradient, gradient * slope);
  }
};

struct HardtanhGradient : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x, T low, T high) {
    const T zero = splat<T>(0);
    return IfThenElse(x <= low, zero, IfThenElse(x >= high, zero, gradient));
  }
};

// Six times the hard sigmoid.
template <class T>
HWY_INLINE T hard_ramp(T x) {
  return Clamp::apply(x + splat<T>(3), splat<T>(0), splat<T>(6));
}

struct Hardsigmoid : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return hard_ramp(x) / splat<T>(6);
  }
};

// PyTorch's sixth is a FLOAT for every type.
struct HardsigmoidGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x) {
    return IfThenElse(Abs(x) < splat<T>(3), gradient * splat<T>(1.0F / 6), splat<T>(0));
  }
};

struct Hardswish : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return x * hard_ramp(x) / splat<T>(6);
  }
};

struct HardswishGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x) {
    const T three = splat<T>(3);
    const T inside = gradient * (x / three + splat<T>(0.5));
    return IfThenElse(x <= Neg(three), splat<T>(0), IfThenElse(x < three, inside, gradient));
  }
};
