// The loops that apply a functor for `reduce`. Such a functor has an `identity`, a `term` for each
// element, a way to `combine` two totals, and a way to `finish` the last.

template <class Element>
using Wide = std::conditional_t<std::integral<Element>, int64_t, double>;

template <class W>
HWY_INLINE W& value_of(Total& total) {
  if constexpr (std::integral<W>) {
    return total.integer;
  } else {
    return total.real;
  }
}

// The terms of such a functor are made from each element less the centre of its result.
template <class Functor>
constexpr bool kIsCentred = false;

// Among integers, an infinity stands for the end of their range.
template <class Functor, class W>
constexpr W identity_of() {
  using Limits = std::numeric_limits<W>;
  if (std::integral<W> && Functor::kIdentity > 0x1p63) return Limits::max();
  if (std::integral<W> && Functor::kIdentity < -0x1p63) return Limits::lowest();
  return static_cast<W>(Functor::kIdentity);
}

template <class Functor, class Element>
struct Folder {
  using W = Wide<Element>;
  using D = hn::ScalableTag<W>;
  static constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(D()));

  static HWY_INLINE W centre_of(const ReduceTile& tile, int64_t result) {
    return kIsCentred<Functor> ? static_cast<W>(tile.centres[result]) : 0;
  }

  template <class T>
  static HWY_INLINE T fold(T total, const std::byte* row, int64_t i, T centre, double parameter) {
    T element;
    if constexpr (Number<T>) {
      element = cast<Computed<Element>>(load<Element>(row, i));
    } else {
      element = load_widened<Element>(D(), row + i * int64_t{sizeof(Element)});
    }
    if constexpr (kIsCentred<Functor>) element = element - centre;
    return Functor::combine(total, Functor::term(element, parameter));
  }

  template <class V>
  static HWY_INLINE W combine_lanes(V lanes) {
    if constexpr (sizeof(V) > 16) {
      const hn::Half<hn::DFromV<V>> half;
      return combine_lanes(Functor::combine(LowerHalf(half, lanes), UpperHalf(half, lanes)));
    } else {
      const auto [first, second] = std::bit_cast<std::array<W, 2>>(lanes);
      return Functor::combine(first, second);
    }
  }

  template <bool kVectors>
  static void fold_rows(const ReduceTile& tile) {
    const double parameter = tile.parameter;
    for (int64_t r = 0; r < tile.rows; ++r) {
      const std::byte* row = tile.src + r * tile.pitch;
      const W centre = centre_of(tile, r);
      W total = value_of<W>(tile.totals[r]);
      int64_t i = 0;
      if constexpr (kVectors) {
        // Four at once hide the latency of an addition.
        auto a = hn::Set(D(), Functor::kIdentity), b = a, c = a, d = a;
        const auto centres = hn::Set(D(), centre);
        for (; i + 4 * kLanes <= tile.columns; i += 4 * kLanes) {
          a = fold(a, row, i, centres, parameter);
          b = fold(b, row, i + kLanes, centres, parameter);
          c = fold(c, row, i + 2 * kLanes, centres, parameter);
          d = fold(d, row, i + 3 * kLanes, centres, parameter);
        }
        for (; i + kLanes <= tile.columns; i += kLanes) a = fold(a, row, i, centres, parameter);
        total = Functor::combine(
            total, combine_lanes(Functor::combine(Functor::combine(a, b), Functor::combine(c, d))));
      }
      for (; i < tile.columns; ++i) total = fold(total, row, i, centre, parameter);
      value_of<W>(tile.totals[r]) = total;
    }
  }

  template <bool kVectors>
  static void fold_columns(const ReduceTile& given) {
    const ReduceTile tile = given;  // A copy, which stores to the totals cannot alias.
    int64_t r = 0;
    if constexpr (kVectors) {
      for (; r + kRowsFoldedAtOnce <= tile.rows; r += kRowsFoldedAtOnce)
        fold_into_columns<true, kRowsFoldedAtOnce>(tile, tile.src + r * tile.pitch);
    }
    for (; r < tile.rows; ++r) fold_into_columns<kVectors, 1>(tile, tile.src + r * tile.pitch);
  }

  template <bool kVectors, int64_t kRows>
  static HWY_INLINE void fold_into_columns(const ReduceTile& tile, const std::byte* rows) {
    int64_t i = 0;
    const auto fold_rows_into = [&](auto total, auto centre) HWY_ATTR {
      for (int64_t r = 0; r < kRows; ++r)
        total = fold(total, rows + r * tile.pitch, i, centre, tile.parameter);
      return total;
    };
    if constexpr (kVectors) {
      for (; i + kLanes <= tile.columns; i += kLanes) {
        auto* totals = reinterpret_cast<std::byte*>(tile.totals + i);
        const auto centres = kIsCentred<Functor> ? hn::LoadU(D(), tile.centres + i) : hn::Zero(D());
        store_lanes(fold_rows_into(load_vector(D(), totals), centres), totals, false);
      }
    }
    for (; i < tile.columns; ++i) {
      W& total = value_of<W>(tile.totals[i]);
      total = fold_rows_into(total, centre_of(tile, i));
    }
  }
};

template <class Functor, class W>
void finish_totals(Total* totals, int64_t count, int64_t parts, double parameter) {
  for (int64_t part = 1; part < parts; ++part) {
    for (int64_t i = 0; i < count; ++i) {
      W& total = value_of<W>(totals[i]);
      total = Functor::combine(total, value_of<W>(totals[part * count + i]));
    }
  }
  for (int64_t i = 0; i < count; ++i)
    value_of<W>(totals[i]) = Functor::finish(value_of<W>(totals[i]), parameter);
}

// A sum of DOUBLE has no wider type to hide its rounding in, so it carries its error along.
template <class Functor, std::same_as<double> Element>
struct CompensatedFolder {
  using D = hn::ScalableTag<Element>;
  static constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(D()));
  static constexpr int64_t kSize = sizeof(double);

  // Knuth's two-sum.
  template <class T>
  static HWY_INLINE void add(T& total, T& error, T term) {
    const T sum = total + term;
    const T taken = sum - total;
    error = error + ((total - (sum - taken)) + (term - taken));
    total = sum;
  }

  template <bool kVectors>
  static void fold_rows(const ReduceTile& tile) {
    for (int64_t r = 0; r < tile.rows; ++r) {
      const std::byte* row = tile.src + r * tile.pitch;
      double total = tile.totals[r].real;
      double error = tile.errors[r];
      int64_t i = 0;
      if constexpr (kVectors) {
        auto totals = hn::Zero(D()), errors = totals;
        for (; i + kLanes <= tile.columns; i += kLanes)
          add(totals, errors, Functor::term(load_vector(D(), row + i * kSize), tile.parameter));
        using Lanes = std::array<double, kLanes>;
        for (const double lane : std::bit_cast<Lanes>(totals)) add(total, error, lane);
        for (const double lane : std::bit_cast<Lanes>(errors)) error += lane;
      }
      for (; i < tile.columns; ++i)
        add(total, error, Functor::term(load<double>(row, i), tile.parameter));
      tile.totals[r].real = total;
      tile.errors[r] = error;
    }
  }

  template <bool kVectors>
  static void fold_columns(const ReduceTile& given) {
    const ReduceTile tile = given;
    auto* const totals = reinterpret_cast<std::byte*>(tile.totals);
    for (int64_t r = 0; r < tile.rows; ++r) {
      const std::byte* row = tile.src + r * tile.pitch;
      int64_t i = 0;
      if constexpr (kVectors) {
        for (; i + kLanes <= tile.columns; i += kLanes) {
          auto total = load_vector(D(), totals + i * kSize);
          auto error = hn::LoadU(D(), tile.errors + i);
          add(total, error, Functor::term(load_vector(D(), row + i * kSize), tile.parameter));
          store_lanes(total, totals + i * kSize, false);
          hn::StoreU(error, D(), tile.errors + i);
        }
      }
      for (; i < tile.columns; ++i)
        add(tile.totals[i].real, tile.errors[i],
            Functor::term(load<double>(row, i), tile.parameter));
    }
  }

  static void finish(Total* totals, int64_t count, int64_t parts, double parameter) {
    for (int64_t i = 0; i < count; ++i) {
      Total total = totals[i];
      double error = 0;
      for (int64_t part = 1; part < parts; ++part)
        add(total.real, error, totals[part * count + i].real);
      totals[i].real = Functor::finish(corrected(total, error).real, parameter);
    }
  }
};

// A functor that combines by adding may ask for it. Those derived from it do not inherit this.
template <class Functor>
constexpr bool kIsCompensated = false;

template <class Functor, class Element, bool kVectors>
  requires(kIsCompensated<Functor> && std::same_as<Element, double>)
constexpr ReduceKernel reduce_kernel() {
  using Compensated = CompensatedFolder<Functor, Element>;
  return {Compensated::template fold_rows<kVectors>,
          Compensated::template fold_columns<kVectors>,
          {.real = 0},
          Compensated::finish};
}

template <class Functor, class Element, bool kVectors>
constexpr ReduceKernel reduce_kernel() {
  ReduceKernel kernel{Folder<Functor, Element>::template fold_rows<kVectors>,
                      Folder<Functor, Element>::template fold_columns<kVectors>,
                      {.real = Functor::kIdentity},
                      finish_totals<Functor, Wide<Element>>};
  if constexpr (std::integral<Element>)
    kernel.identity = {.integer = identity_of<Functor, int64_t>()};
  return kernel;
}

template <class Functor, bool kVectors, Domain kDomain>
constexpr ByType<ReduceKernel> reduce_kernels() {
  ByType<ReduceKernel> kernels = {
      reduce_kernel<Functor, float, kVectors>(), reduce_kernel<Functor, Float16, kVectors>(),
      reduce_kernel<Functor, BFloat16, kVectors>(), reduce_kernel<Functor, double, kVectors>()};
  if constexpr (kDomain == Domain::numbers) {
    // Integers may be combined in any order, so the compiler vectorises these by itself.
    kernels[size_t(Stored::i32)] = reduce_kernel<Functor, int32_t, false>();
    kernels[size_t(Stored::i64)] = reduce_kernel<Functor, int64_t, false>();
  }
  return kernels;
}
