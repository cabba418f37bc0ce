// Subtracting a scalar.

// Even and odd elements stay in their 32-bit lanes, so nothing is shuffled. Rounding leaves a NaN
// as it is, since its lower half is that of an operand, and so 0.
HWY_INLINE auto subtract_bf16(Words pairs, Floats subtrahend) {
  const Tag<uint16_t> d;
  const auto less = [&](Words bits) HWY_ATTR {
    return hn::BitCast(Tag<uint32_t>(), hn::Sub(hn::BitCast(Tag<float>(), bits), subtrahend));
  };
  const Words even = less(hn::ShiftLeft<16>(pairs));
  const Words odd = less(hn::And(pairs, hn::Set(Tag<uint32_t>(), 0xFFFF0000)));
  const auto kept = hn::OddEven(hn::BitCast(d, odd), hn::BitCast(d, hn::ShiftRight<16>(even)));
  const auto dropped = hn::OddEven(hn::BitCast(d, hn::ShiftLeft<16>(odd)), hn::BitCast(d, even));
  // With the last kept bit mixed in, a tie goes up only from an odd value.
  const auto up = hn::Gt(hn::OrAnd(dropped, kept, hn::Set(d, 1)), hn::Set(d, 0x8000));
  return hn::Sub(kept, hn::VecFromMask(d, up));
}

template <class T>
HWY_INLINE auto subtract_vector(const std::byte* from, uint32_t scalar) {
  const Tag<float> floats;
  const Tag<uint32_t> words;
  const Floats subtrahend = hn::BitCast(floats, hn::Set(words, scalar));
  if constexpr (std::same_as<T, uint32_t>) {
    return hn::Sub(load_vector(words, from), hn::Set(words, scalar));
  } else if constexpr (std::same_as<T, float>) {
    return hn::Sub(load_vector(floats, from), subtrahend);
  } else if constexpr (std::same_as<T, Float16>) {
    // On AMD's Zen the conversions keep the adders busy, while the multipliers are free.
    const auto less = [&](Floats value) HWY_ATTR {
      return hn::MulAdd(value, hn::Set(floats, 1.0F), hn::Neg(subtrahend));
    };
    return narrow<T>(less(widen<T>(from)), less(widen<T>(from + kVectorBytes / 2)));
  } else {
    return subtract_bf16(load_vector(words, from), subtrahend);
  }
}

template <class T, DType kDType>
void subtract_row(const Row& row) {
  using Lane = hwy::UnsignedFromSize<sizeof(T)>;
  // The vectors of 16-bit floats would change such a NaN: its sign, or by rounding its lower half.
  const bool by_nan = sizeof(T) == 2 && std::isnan(std::bit_cast<float>(row.scalar));
  if (row.count < kLanes<Lane> || by_nan) return portable::find_subtraction(kDType)(row);
  write_row<Lane, sizeof(T)>(row.dst, row.src, row.count, row.stream,
                             [scalar = row.scalar](const std::byte* from)
                                 HWY_ATTR { return subtract_vector<T>(from, scalar); });
}

RowKernel find_subtraction(DType dtype) {
  switch (dtype) {
    case ACL_FLOAT16:
      return subtract_row<Float16, ACL_FLOAT16>;
    case ACL_BF16:
      return subtract_row<BFloat16, ACL_BF16>;
    case ACL_INT32:
      return subtract_row<uint32_t, ACL_INT32>;
    default:
      return subtract_row<float, ACL_FLOAT>;
  }
}
