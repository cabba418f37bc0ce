// The loops that apply a functor for `map`. They know nothing of layout, threads or tails.

enum class Input : uint8_t { tensor, scalar };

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

template <class Functor, class Element, bool kVectors, class... Sources>
HWY_INLINE void map_sources(std::byte* out, int64_t count, bool stream, Sources... sources) {
  if constexpr (kVectors) {
    const int64_t bytes = count * int64_t{sizeof(Element)};
    for (int64_t at = 0; at < bytes; at += 2 * Step<Element>::kHalfBytes) {
      Step<Element>::store(Functor::apply(sources.template vector<0>(at)...),
                           Functor::apply(sources.template vector<1>(at)...), out + at, stream);
    }
  } else {
    for (int64_t i = 0; i < count; ++i)
      store(cast<Element>(Functor::apply(sources.number(i)...)), out, i);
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
  return {map_row<Functor, Element, kVectors, kInputs...>,
          kVectors ? 2 * Step<Element>::kLanes : 1};
}

template <class Functor, bool kVectors, Domain kDomain, Input... kInputs>
constexpr ByType<MapKernel> map_kernels() {
  static_assert(sizeof...(kInputs) <= kMaxMapInputs);
  ByType<MapKernel> kernels = {map_kernel<Functor, float, kVectors, kInputs...>(),
                               map_kernel<Functor, Float16, kVectors, kInputs...>(),
                               map_kernel<Functor, BFloat16, kVectors, kInputs...>(),
                               map_kernel<Functor, double, kVectors, kInputs...>()};
  if constexpr (kDomain == Domain::numbers) {
    kernels[size_t(Stored::i32)] = map_kernel<Functor, int32_t, kVectors, kInputs...>();
    // Most processors lack some of its instructions, so the compiler chooses what to vectorise.
    kernels[size_t(Stored::i64)] = map_kernel<Functor, int64_t, false, kInputs...>();
  }
  return kernels;
}
