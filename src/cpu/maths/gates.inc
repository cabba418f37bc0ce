// Functors for `map`: a value times a function of its gate, and the gradients.

#include "cpu/maths/functions.inc"

// Also the gradient of the value, from that of the result.
struct SigmoidGated : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gate, T value) {
    return sigmoid(gate) * value;
  }
};

struct SigmoidGateGradient : loops::ForFloat {
  template <class T>
  static HWY_INLINE T apply(T gate, T value, T dy) {
    const T open = sigmoid(gate);
    return (splat<T>(1) - open) * open * value * dy;
  }
};

// Likewise.
struct SiluGated : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gate, T value) {
    return gate * sigmoid(gate) * value;
  }
};

struct SiluGateGradient : loops::ForModels {
  template <class T>
  static HWY_INLINE T apply(T gate, T value, T dy) {
    const T one = splat<T>(1);
    const T open = sigmoid(gate);
    return open * (one + gate * (one - open)) * value * dy;
  }
};
