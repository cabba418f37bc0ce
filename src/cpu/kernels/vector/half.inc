// Rounding to the 16-bit floats.

using Floats = hn::Vec<Tag<float>>;
using Words = hn::Vec<Tag<uint32_t>>;

// Highway 1.0 truncates to BF16, so this rounds with integers. The result is each upper half.
HWY_INLINE Words round_to_bf16(Floats value) {
  const Tag<uint32_t> d;
  const Words bits = hn::BitCast(d, value);
  const Words odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(d, 1));
  const Words rounded = hn::Add(hn::Add(bits, odd), hn::Set(d, 0x7FFF));
  const auto is_number = hn::RebindMask(d, hn::Eq(value, value));
  return hn::IfThenElse(is_number, rounded, hn::Or(bits, hn::Set(d, 0x400000)));
}

// One vector of H, from two of floats.
template <class H>
HWY_INLINE auto narrow(Floats low, Floats high) {
  if constexpr (std::same_as<H, Float16>) {
    const hn::Rebind<hwy::float16_t, Tag<float>> halves;
    return Halves{hn::BitCast(Halves::Part(), hn::DemoteTo(halves, low)),
                  hn::BitCast(Halves::Part(), hn::DemoteTo(halves, high))};
  } else {
    const Tag<uint16_t> d;
    return hn::ConcatOdd(d, hn::BitCast(d, round_to_bf16(high)),
                         hn::BitCast(d, round_to_bf16(low)));
  }
}
