// Subtracting a scalar.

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
    return narrow<T>(hn::Sub(widen<T>(from), subtrahend),
                     hn::Sub(widen<T>(from + kVectorBytes / 2), subtrahend));
  } else {
    // Even and odd elements stay in their 32-bit lanes, so nothing is shuffled.
    const Words pairs = load_vector(words, from);
    const Words upper = hn::Set(words, 0xFFFF0000);
    const Words even =
        round_to_bf16(hn::Sub(hn::BitCast(floats, hn::ShiftLeft<16>(pairs)), subtrahend));
    const Words odd =
        round_to_bf16(hn::Sub(hn::BitCast(floats, hn::And(pairs, upper)), subtrahend));
    return hn::OrAnd(hn::ShiftRight<16>(even), odd, upper);
  }
}

template <class T, DType kDType>
void subtract_row(const Row& row) {
  using Lane = hwy::UnsignedFromSize<sizeof(T)>;
  if (row.count < kLanes<Lane>) return portable::find_subtraction(kDType)(row);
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
