// Functors for `map`: the loss of one prediction x with its target t, and the gradients. A gradient
// also takes that of the loss, dy, and the share that a mean gives to each element.

#include "cpu/maths/functions.inc"

struct SquaredError : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t) {
    return (x - t) * (x - t);
  }
};

struct SquaredErrorGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T dy, T share) {
    return (share + share) * (x - t) * dy;
  }
};

// With a beta of 0 it is the absolute error.
struct SmoothError : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T beta) {
    const T half = splat<T>(0.5);
    const T error = Abs(x - t);
    return IfThenElse(error < beta, half * error * error / beta, error - half * beta);
  }
};

struct SmoothErrorGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T beta, T dy, T share) {
    const T error = x - t;
    const T near = GetLane(beta) > 0 ? error / beta : splat<T>(0);
    const T slope =
        IfThenElse(error > beta, splat<T>(1), IfThenElse(error < Neg(beta), splat<T>(-1), near));
    return slope * share * dy;
  }
};

// The limits on the logarithms and on the divisor are PyTorch's.
struct BinaryEntropy : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T weight) {
    return ((t - splat<T>(1)) * at_least(log1p(Neg(x)), -100) - t * at_least(log(x), -100)) *
           weight;
  }
};

struct BinaryEntropyGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T weight, T dy, T share) {
    return dy * (x - t) / at_least((splat<T>(1) - x) * x, 1e-12F) * weight * share;
  }
};

struct LogitEntropy : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T weight, T positive_weight) {
    const T one = splat<T>(1);
    const T log_sigmoid = at_most(x, 0) - log1p(exp(Neg(Abs(x))));
    return ((one - t) * x - ((positive_weight - one) * t + one) * log_sigmoid) * weight;
  }
};

struct LogitEntropyGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T weight, T positive_weight, T dy, T share) {
    const T positive = positive_weight * t;
    return ((positive + (splat<T>(1) - t)) * sigmoid(x) - positive) * dy * weight * share;
  }
};

// x is a logarithm, and so is t unless `log_target` is 0.
struct Divergence : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T log_target) {
    if (GetLane(log_target) != 0) return exp(t) * (t - x);
    return IfThenElse(t == splat<T>(0), t, t * log(t)) - t * x;
  }
};

struct DivergenceGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T /*x*/, T t, T log_target, T dy, T share) {
    return Neg(GetLane(log_target) != 0 ? exp(t) : t) * dy * share;
  }
};

struct DivergenceTargetGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T x, T t, T log_target, T dy, T share) {
    const T one = splat<T>(1);
    if (GetLane(log_target) != 0) return exp(t) * (t - x + one) * dy * share;
    // PyTorch's slope at 0 is NaN.
    const T slope = log(IfThenElse(t == splat<T>(0), Neg(one), t)) + one - x;
    return slope * dy * share;
  }
};
