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
