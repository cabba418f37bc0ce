// Functors for `reduce`. Each changes what it must of a sum.

struct Sum {
  static constexpr double kIdentity = 0;

  template <class T>
  static HWY_INLINE T term(T x, double /*parameter*/) {
    return x;
  }
  template <class T>
  static HWY_INLINE T combine(T a, T b) {
    return a + b;
  }
  template <class T>
  static HWY_INLINE T finish(T total, double /*parameter*/) {
    return total;
  }
};

template <>
constexpr bool kIsCompensated<Sum> = true;

struct SumOfNumbers : Sum {
  template <class T>
  static HWY_INLINE T term(T x, double /*parameter*/) {
    return IfThenElse(x == x, x, splat<T>(0));  // NOLINT(misc-redundant-expression): NaN differs.
  }
};

template <>
constexpr bool kIsCompensated<SumOfNumbers> = true;

struct Average : Sum {
  static double finish(double total, double divisor) { return total / divisor; }
};

template <>
constexpr bool kIsCompensated<Average> = true;

struct Variance : Average {
  template <class T>
  static HWY_INLINE T term(T deviation, double /*parameter*/) {
    return deviation * deviation;
  }
};

template <>
constexpr bool kIsCentred<Variance> = true;

struct Product : Sum {
  static constexpr double kIdentity = 1;

  template <class T>
  static HWY_INLINE T combine(T a, T b) {
    return a * b;
  }
};

// The result does not depend on the order of the elements, and so not on the instruction set: -0
// is below 0, and every NaN gives the same one.
template <bool kLargest>
struct Extreme : Sum {
  static constexpr double kIdentity = (kLargest ? -1 : 1) * std::numeric_limits<double>::infinity();

  template <class T>
  static HWY_INLINE T combine(T a, T b) {
    const T extreme = kLargest ? maximum(a, b) : minimum(a, b);
    if constexpr (std::integral<T>) {
      return extreme;
    } else if constexpr (Number<T>) {
      return a == b && std::signbit(a) == kLargest ? b : extreme;
    } else {
      return IfThenElse(a == b, kLargest ? hn::And(a, b) : hn::Or(a, b), extreme);
    }
  }
  template <class T>
  static T finish(T total, double /*parameter*/) {
    return std::isnan(total) ? std::numeric_limits<T>::quiet_NaN() : total;
  }
};

using LargestElement = Extreme<true>;
using SmallestElement = Extreme<false>;

struct NonZeroCount : Sum {
  template <class T>
  static HWY_INLINE T term(T x, double /*parameter*/) {
    return IfThenElse(x == splat<T>(0), splat<T>(0), splat<T>(1));
  }
};

struct OneNorm : Sum {
  template <class T>
  static HWY_INLINE T term(T x, double /*parameter*/) {
    return Abs(x);
  }
};

struct TwoNorm : Sum {
  template <class T>
  static HWY_INLINE T term(T x, double /*parameter*/) {
    return x * x;
  }
  static double finish(double total, double /*parameter*/) { return std::sqrt(total); }
};

struct PNorm : Sum {
  template <class T>
  static HWY_INLINE T term(T x, double order) {
    return each_lane([order](double value) { return std::pow(value, order); }, Abs(x));
  }
  static double finish(double total, double order) { return std::pow(total, 1 / order); }
};

struct LargestMagnitude : OneNorm {
  template <class T>
  static HWY_INLINE T combine(T a, T b) {
    return maximum(a, b);
  }
};

struct SmallestMagnitude : OneNorm {
  static constexpr double kIdentity = std::numeric_limits<double>::infinity();

  template <class T>
  static HWY_INLINE T combine(T a, T b) {
    return minimum(a, b);
  }
};
