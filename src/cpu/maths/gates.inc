// Functors for `map`: a value times a function of its gate, and the gradients.

#include "cpu/maths/functions.inc"

// Also the gradient of the value, from that of the result.
struct SigmoidGated {
  template <class T>
  static HWY_INLINE T apply(T gate, T value) {
    return sigmoid(gate) * value;
  }
};

struct SigmoidGateGradient {
  template <class T>
  static HWY_INLINE T apply(T gate, T value, T dy) {
    const T open = sigmoid(gate);
    return (splat<T>(1) - open) * open * value * dy;
  }
};

// Likewise.
struct SiluGated {
  template <class T>
  static HWY_INLINE T apply(T gate, T value) {
    return gate * sigmoid(gate) * value;
  }
};

struct SiluGateGradient {
  template <class T>
  static HWY_INLINE T apply(T gate, T value, T dy) {
    const T one = splat<T>(1);
    const T open = sigmoid(gate);
    return open * (one + gate * (one - open)) * value * dy;
  }
};

// Both forms avoid 1 + erf and 1 + tanh, which cancel for a negative gate.
struct GeluGate {
  template <class T>
  static HWY_INLINE T apply(T gate, T approximate) {
    const auto constant = [](double value)
                              HWY_ATTR { return splat<T>(static_cast<Lane<T>>(value)); };
    if (GetLane(approximate) == 0) return constant(0.5) * gate * erfc(gate * constant(-M_SQRT1_2));
    const T cubic = gate + constant(0.044715) * gate * gate * gate;
    return gate * sigmoid(constant(M_SQRT2 * M_2_SQRTPI) * cubic);
  }
};
