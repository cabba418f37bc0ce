// The loops that apply a functor for `map`. They know nothing of layout, threads or tails.

// A mask is a tensor of BOOL, which the functor gets as the condition of IfThenElse.
enum class Input : uint8_t { tensor, scalar, mask };

// Every loop costs time in the build, so a functor may derive from one of these to get fewer. A
// type with no vectorised loop takes the portable one, and with neither is cast to a wider type.
namespace loops {

template <class... Elements>
struct Types {
  template <class Element>
  static constexpr bool kHas = (std::same_as<Element, Elements> || ...);
};

// What a functor gets by default.
struct All {
  using Portable = Types<float, double, int32_t, int64_t>;
  using Vectorised = Types<float, Float16, BFloat16, double, int32_t, int64_t>;
};

// Its T is only ever a plain number.
struct Plain : All {
  using Portable = Types<float, double, int64_t>;
  using Vectorised = Types<>;
};

struct ForFloat : Plain {
  using Vectorised = Types<float>;
};

struct ForModels : Plain {
  using Vectorised = Types<float, Float16, BFloat16>;
};

// It takes plain numbers and gives a bool, so its result is BOOL for inputs of every type.
struct Predicate : ForFloat {
  using Portable = Types<float, double, int64_t, Boolean>;
};

}  // namespace loops

template <class Functor>
inline constexpr bool kIsPredicate = std::derived_from<Functor, loops::Predicate>;

template <class V>
HWY_INLINE void store_lanes(V vector, std::byte* to, bool stream) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d;
  auto* bytes = reinterpret_cast<uint8_t*>(to);
  stream ? hn::Stream(hn::BitCast(d, vector), d, bytes)
         : hn::StoreU(hn::BitCast(d, vector), d, bytes);
}

// Two vectors of computed values, which fill one of a 16-bit float.
template <class Element>
struct Step {
  using D = hn::ScalableTag<Computed<Element>>;
  static constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(D()));
  static constexpr int64_t kHalfBytes = kLanes * int64_t{sizeof(Element)};

  // BF16 is taken apart into its even and odd elements, which stay in their 32-bit lanes.
  template <int kHalf>
  static HWY_INLINE auto load(const std::byte* from) {
    if constexpr (std::same_as<Element, BFloat16>) {
      const hn::RebindToUnsigned<D> words;
      const auto pairs = load_vector(words, from);
      return hn::BitCast(
          D(), kHalf == 0 ? hn::ShiftLeft<16>(pairs) : hn::And(pairs, hn::Set(words, 0xFFFF0000)));
    } else {
      return load_widened<Element>(D(), from + kHalf * kHalfBytes);
    }
  }

  template <class V>
  static HWY_INLINE void store(V first, V second, std::byte* to, bool stream) {
    if constexpr (std::same_as<Element, BFloat16>) {
      store_lanes(round_and_interleave(first, second), to, stream);
    } else if constexpr (std::same_as<Element, Float16>) {
      const hn::Rebind<hwy::float16_t, D> halves;
      const hn::Rebind<uint16_t, D> bits;
      store_lanes(
          Combine(hn::Repartition<uint16_t, D>(), hn::BitCast(bits, hn::DemoteTo(halves, second)),
                  hn::BitCast(bits, hn::DemoteTo(halves, first))),
          to, stream);
    } else {
      store_lanes(first, to, stream);
      store_lanes(second, to + kHalfBytes, stream);
    }
  }

  // Highway 1.0 would truncate. A NaN stays as it is, since its lower half is 0: see MapRow.
  template <class V>
  static HWY_INLINE auto round_and_interleave(V even_floats, V odd_floats) {
    const hn::Repartition<uint16_t, D> d;
    const auto even = hn::BitCast(hn::RebindToUnsigned<D>(), even_floats);
    const auto odd = hn::BitCast(hn::RebindToUnsigned<D>(), odd_floats);
    const auto kept = hn::OddEven(hn::BitCast(d, odd), hn::BitCast(d, hn::ShiftRight<16>(even)));
    const auto dropped = hn::OddEven(hn::BitCast(d, hn::ShiftLeft<16>(odd)), hn::BitCast(d, even));
    // The top bit of the dropped half rounds up. If the kept half is even, the dropped one first
    // loses 1, so that a tie rounds down.
    const auto lowered = hn::SaturatedSub(dropped, hn::AndNot(kept, hn::Set(d, 1)));
    return hn::Add(kept, hn::ShiftRight<15>(lowered));
  }
};

// One input of a row, held by value so that stores to the row cannot alias it.
template <class Element, Input kInput>
struct Source {
  explicit HWY_INLINE Source(const std::byte* start) : from(start) {}

  HWY_INLINE Computed<Element> number(int64_t i) const {
    return cast<Computed<Element>>(load<Element>(from, i));
  }
  template <int kHalf>
  HWY_INLINE auto vector(int64_t at) const {
    return Step<Element>::template load<kHalf>(from + at);
  }

  const std::byte* from;
};

template <class Element>
struct Source<Element, Input::scalar> {
  explicit HWY_INLINE Source(const std::byte* from) : value(load<Computed<Element>>(from)) {}

  HWY_INLINE Computed<Element> number(int64_t /*i*/) const { return value; }
  template <int kHalf>
  HWY_INLINE auto vector(int64_t /*at*/) const {
    return hn::Set(typename Step<Element>::D(), value);
  }

  Computed<Element> value;
};

template <class Element>
struct Source<Element, Input::mask> {
  explicit HWY_INLINE Source(const std::byte* start) : from(start) {}

  HWY_INLINE bool number(int64_t i) const { return from[i] != std::byte{0}; }
  template <int kHalf>
  HWY_INLINE auto vector(int64_t at) const {
    using D = typename Step<Element>::D;
    const hn::RebindToUnsigned<D> words;
    const std::byte* bytes = from + at / int64_t{sizeof(Element)};
    if constexpr (std::same_as<Element, BFloat16>) {
      const auto pairs = hn::PromoteTo(words, load_vector(hn::Rebind<uint16_t, D>(), bytes));
      const auto own = hn::And(pairs, hn::Set(words, kHalf == 0 ? 0x00FF : 0xFF00));
      return hn::RebindMask(D(), own != hn::Zero(words));
    } else {
      const auto own = load_vector(hn::Rebind<uint8_t, D>(), bytes + kHalf * Step<Element>::kLanes);
      return hn::RebindMask(D(), hn::PromoteTo(words, own) != hn::Zero(words));
    }
  }

  const std::byte* from;
};

template <class Functor, class Element, bool kVectors, class... Sources>
HWY_INLINE void map_sources(std::byte* out, int64_t count, bool stream, Sources... sources) {
  if constexpr (kVectors) {
    const int64_t bytes = count * int64_t{sizeof(Element)};
    for (int64_t at = 0; at < bytes; at += 2 * Step<Element>::kHalfBytes) {
      Step<Element>::store(Functor::apply(sources.template vector<0>(at)...),
                           Functor::apply(sources.template vector<1>(at)...), out + at, stream);
    }
  } else {
    using Result = std::conditional_t<kIsPredicate<Functor>, Boolean, Element>;
    for (int64_t i = 0; i < count; ++i)
      store(cast<Result>(Functor::apply(sources.number(i)...)), out, i);
  }
}

template <class Functor, class Element, bool kVectors, Input... kInputs>
void map_row(const MapRow& row) {
  [&]<size_t... kPosition>(std::index_sequence<kPosition...>) HWY_ATTR {
    map_sources<Functor, Element, kVectors>(row.out, row.count, row.stream,
                                            Source<Element, kInputs>(row.inputs[kPosition])...);
  }(std::make_index_sequence<sizeof...(kInputs)>());
}

template <class Functor, class Element, bool kVectors, Input... kInputs>
constexpr MapKernel map_kernel() {
  uint32_t bool_operands = kIsPredicate<Functor>;
  uint32_t bit = 1;
  ((bool_operands |= (bit *= 2) * (kInputs == Input::mask)), ...);
  // Most processors lack some instructions for INT64, and packing truth values into bytes takes
  // others on each. So for these the compiler chooses what to vectorise.
  if constexpr (kVectors && !std::same_as<Element, int64_t> && !kIsPredicate<Functor>) {
    return {map_row<Functor, Element, true, kInputs...>, 2 * Step<Element>::kLanes, bool_operands};
  } else {
    return {map_row<Functor, Element, false, kInputs...>, 1, bool_operands};
  }
}

template <class Functor, bool kVectors, Domain kDomain, Input... kInputs>
constexpr MapKernels map_kernels() {
  static_assert(sizeof...(kInputs) <= kMaxMapInputs);
  using Loops = std::conditional_t<std::derived_from<Functor, loops::All>, Functor, loops::All>;
  using Wanted = std::conditional_t<kVectors, typename Loops::Vectorised, typename Loops::Portable>;
  const auto kernel = []<class Element>(Element) -> MapKernel {
    if constexpr (Wanted::template kHas<Element> &&
                  (kDomain == Domain::numbers || std::floating_point<Computed<Element>>)) {
      return map_kernel<Functor, Element, kVectors, kInputs...>();
    } else {
      return {};
    }
  };
  return {kernel(float{}),   kernel(Float16{}), kernel(BFloat16{}), kernel(double{}),
          kernel(int32_t{}), kernel(int64_t{}), kernel(Boolean{})};
}
