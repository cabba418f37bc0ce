// Functors for `map`: the smooth activations and their gradients.
//
// No intermediate value overflows for a finite input. Where a formula multiplies an infinite input
// by 0, the result is NaN, as in PyTorch.

#include "cpu/maths/functions.inc"

template <class T>
HWY_INLINE T real(double value) {
  return splat<T>(static_cast<Lane<T>>(value));
}

// log(1 + e^x)
template <class T>
HWY_INLINE T softplus(T x) {
  return at_least(x, 0) + log1p(exp(Neg(Abs(x))));
}

struct SigmoidGradient : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gradient, T y) {
    return gradient * (splat<T>(1) - y) * y;
  }
};

struct TanhGradient : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gradient, T y) {
    return gradient * (splat<T>(1) - y * y);
  }
};

struct Silu : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return x * sigmoid(x);
  }
};

struct SiluGradient : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x) {
    const T one = splat<T>(1);
    const T s = sigmoid(x);
    return gradient * s * (one + x * (one - s));
  }
};

template <class T>
HWY_INLINE T normal_distribution(T x) {
  return splat<T>(0.5) * (splat<T>(1) + erf(x * real<T>(M_SQRT1_2)));
}

struct Gelu : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return x * normal_distribution(x);
  }
};

struct GeluGradient : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x) {
    const T density = real<T>(M_2_SQRTPI * M_SQRT1_2 / 2) * exp(splat<T>(-0.5) * x * x);
    return gradient * (normal_distribution(x) + x * density);
  }
};

// The approximation by tanh is x * sigmoid(kLinear * x + kCubic * x^3).
struct GeluApproximation : loops::ForFloat {
  static constexpr double kLinear = M_2_SQRTPI * M_SQRT2;
  static constexpr double kCubic = 0.044715 * kLinear;

  template <class T>
  static HWY_INLINE T gate(T x) {
    return sigmoid(x * (real<T>(kLinear) + real<T>(kCubic) * x * x));
  }
};

struct TanhGelu : GeluApproximation {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return x * gate(x);
  }
};

struct TanhGeluGradient : GeluApproximation {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x) {
    const T s = gate(x);
    const T square = at_most(x * x, 1000);  // The gate is 0 or 1 from there on.
    const T slope = s * (splat<T>(1) - s) * (real<T>(kLinear) + real<T>(3 * kCubic) * square);
    return gradient * (s + x * slope);
  }
};

struct Elu : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T alpha, T scale, T input_scale) {
    return IfThenElse(x <= splat<T>(0), expm1(x * input_scale) * (alpha * scale), x * scale);
  }
};

struct EluGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gradient, T alpha, T scale, T input_scale, T x) {
    const T below = gradient * input_scale * (alpha * scale) * exp(x * input_scale);
    return IfThenElse(x <= splat<T>(0), below, gradient * scale);
  }
};

struct EluGradientFromResult : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gradient, T alpha, T scale, T input_scale, T y) {
    const T below = gradient * input_scale * (y + alpha * scale);
    return IfThenElse(y <= splat<T>(0), below, gradient * scale);
  }
};

struct Softplus : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T beta, T threshold) {
    return IfThenElse(x * beta > threshold, x, softplus(x * beta) / beta);
  }
};

struct SoftplusGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x, T beta, T threshold) {
    return IfThenElse(x * beta > threshold, gradient, gradient * sigmoid(x * beta));
  }
};

struct LogSigmoid : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return Neg(softplus(Neg(x)));
  }
};

struct LogSigmoidGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x) {
    return gradient * sigmoid(Neg(x));
  }
};

// tanh(softplus(x)), from one exponential. It is 1 from 20 on.
template <class T>
HWY_INLINE T mish_gate(T x) {
  const T two = splat<T>(2);
  const T power = exp(at_most(x, 20));
  const T growth = power * (power + two);
  return growth / (growth + two);
}

struct Mish : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x) {
    return x * mish_gate(x);
  }
};

struct MishGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gradient, T x) {
    const T gate = mish_gate(x);
    return gradient * (gate + x * sigmoid(x) * (splat<T>(1) - gate * gate));
  }
};

struct Logit : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T x, T eps) {
    if (eps >= 0) x = x < eps ? eps : std::min(x, 1 - eps);
    const double probability = x;
    return static_cast<T>(std::log(probability / (1 - probability)));
  }
};

struct LogitGradient : loops::Plain {
  template <class T>
  static HWY_INLINE T apply(T x, T gradient, T eps) {
    if (eps < 0 && (x < 0 || x > 1)) return std::numeric_limits<T>::quiet_NaN();
    return x < eps || x > 1 - eps ? 0 : gradient / (std::abs(x) * (1 - x));
  }
};
