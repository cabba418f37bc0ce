// Loading vectors, for the kernels of every engine.

// Every access goes through bytes, which need no alignment and may alias anything.
template <class D>
HWY_INLINE hn::Vec<D> load_vector(D d, const std::byte* from) {
  return hn::BitCast(
      d, hn::LoadU(hn::Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
}

// As many elements as `d` has lanes, in their order.
template <class Element, class D>
HWY_INLINE auto load_widened(D d, const std::byte* from) {
  if constexpr (std::same_as<Element, hn::TFromD<D>>) {
    return load_vector(d, from);
  } else if constexpr (sizeof(hn::TFromD<D>) == 8) {
    return hn::PromoteTo(d, load_widened<Element>(hn::Rebind<float, D>(), from));
  } else if constexpr (std::same_as<Element, Float16>) {
    return hn::PromoteTo(d, load_vector(hn::Rebind<hwy::float16_t, D>(), from));
  } else {
    const auto bits = load_vector(hn::Rebind<uint16_t, D>(), from);
    return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(hn::Rebind<uint32_t, D>(), bits)));
  }
}
