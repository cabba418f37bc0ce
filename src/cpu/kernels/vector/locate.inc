// Finding where row-major positions lie in a strided view, in 32-bit lanes.

template <class Index>
void locate_as(const std::byte* positions, int64_t count, const NarrowAxes& view,
               std::byte* distances) {
  const Tag<uint32_t> d;
  const Tag<uint64_t> wide;
  for (int64_t next = 0; next < count; next += kLanes<uint32_t>) {
    const int64_t i = std::min(next, count - kLanes<uint32_t>);
    auto position = load_as_lanes<uint32_t, Index>(positions + i * int64_t{sizeof(Index)});
    auto distance = hn::Set(d, view.first);
    for (const NarrowAxis& axis : view.inner) {
      const auto reciprocal = hn::Set(d, axis.reciprocal);
      const auto doubled = hn::Add(position, position);
      const auto even = hn::MulEven(doubled, reciprocal);
      const auto odd =
          hn::MulEven(hn::BitCast(d, hn::ShiftRight<32>(hn::BitCast(wide, doubled))), reciprocal);
      const auto upper_halves =
          hn::OddEven(hn::BitCast(d, odd), hn::BitCast(d, hn::ShiftRight<32>(even)));
      const auto quotient = hn::ShiftRightSame(upper_halves, axis.shift);
      const auto remainder = hn::Sub(position, hn::Mul(quotient, hn::Set(d, axis.extent)));
      distance = hn::Add(distance, hn::Mul(remainder, hn::Set(d, axis.stride)));
      position = quotient;
    }
    store_vector(hn::Add(distance, hn::Mul(position, hn::Set(d, view.outer_stride))),
                 distances + i * 4);
  }
}

bool locate(Indices positions, int64_t count, const NarrowAxes& view, std::byte* distances) {
  if (count < kLanes<uint32_t>) return false;
  positions.size == 8 ? locate_as<uint64_t>(positions.first, count, view, distances)
                      : locate_as<uint32_t>(positions.first, count, view, distances);
  return true;
}
