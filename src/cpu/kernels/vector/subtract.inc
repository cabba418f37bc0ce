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
  // The top bit of the dropped half rounds up. If the kept half is even, the dropped one first
  // loses 1, so that a tie rounds down.
  const auto lowered = hn::SaturatedSub(dropped, hn::AndNot(kept, hn::Set(d, 1)));
  return hn::Add(kept, hn::ShiftRight<15>(lowered));
}

// `d` holds INT32, as unsigned, or FLOAT.
template <class D>
HWY_INLINE auto subtract_words(D d, const std::byte* from, uint32_t scalar) {
  return hn::Sub(load_vector(d, from), hn::BitCast(d, hn::Set(hn::RebindToUnsigned<D>(), scalar)));
}

template <class T>
HWY_INLINE auto subtract_vector(const std::byte* from, uint32_t scalar) {
  const Tag<float> floats;
  const Floats subtrahend = hn::BitCast(floats, hn::Set(Tag<uint32_t>(), scalar));
  if constexpr (sizeof(T) == 4) {
    return subtract_words(Tag<T>(), from, scalar);
  } else if constexpr (std::same_as<T, Float16>) {
    // On AMD's Zen the conversions keep the adders busy, while the multipliers are free.
    const auto less = [&](Floats value) HWY_ATTR {
      return hn::MulAdd(value, hn::Set(floats, 1.0F), hn::Neg(subtrahend));
    };
    return narrow<T>(less(widen<T>(from)), less(widen<T>(from + kVectorBytes / 2)));
  } else {
    return subtract_bf16(load_vector(Tag<uint32_t>(), from), subtrahend);
  }
}

// The vectors of 16-bit floats would change a subtrahend that is NaN: its sign, or by rounding its
// lower half.
template <class T>
bool suits_vectors(uint32_t scalar) {
  return sizeof(T) == 4 || !std::isnan(std::bit_cast<float>(scalar));
}

template <class Visit>
HWY_INLINE auto with_subtracted_type(DType dtype, Visit visit) {
  if (dtype == ACL_FLOAT16) return visit(Float16{}, std::integral_constant<DType, ACL_FLOAT16>());
  if (dtype == ACL_BF16) return visit(BFloat16{}, std::integral_constant<DType, ACL_BF16>());
  if (dtype == ACL_INT32) return visit(uint32_t{}, std::integral_constant<DType, ACL_INT32>());
  return visit(float{}, std::integral_constant<DType, ACL_FLOAT>());
}

template <class T, DType kDType>
void subtract_row(const Row& row) {
  using Lane = hwy::UnsignedFromSize<sizeof(T)>;
  if (row.count < kLanes<Lane> || !suits_vectors<T>(row.scalar))
    return portable::find_subtraction(kDType)(row);
  write_row<Lane, sizeof(T)>(row.dst, row.src, row.count, row.stream,
                             [scalar = row.scalar](const std::byte* from)
                                 HWY_ATTR { return subtract_vector<T>(from, scalar); });
}

RowKernel find_subtraction(DType dtype) {
  return with_subtracted_type(
      dtype, []<class T>(T, auto type) -> RowKernel { return subtract_row<T, type>; });
}
