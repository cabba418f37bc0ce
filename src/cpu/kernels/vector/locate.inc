// Finding where row-major positions lie in a strided view, in 32-bit lanes.

HWY_INLINE auto divide(hn::Vec<Tag<uint32_t>> position, const NarrowAxis& axis) {
  const Tag<uint32_t> d;
  const auto reciprocal = hn::Set(d, axis.reciprocal);
  const auto doubled = hn::Add(position, position);
  const auto odd_lanes = hn::BitCast(d, hn::ShiftRight<32>(hn::BitCast(Tag<uint64_t>(), doubled)));
  const auto even = hn::MulEven(doubled, reciprocal);
  const auto odd = hn::MulEven(odd_lanes, reciprocal);
  const auto upper_halves =
      hn::OddEven(hn::BitCast(d, odd), hn::BitCast(d, hn::ShiftRight<32>(even)));
  return hn::ShiftRightSame(upper_halves, axis.shift);
}

// `inner` stands for `view.inner`.
template <class Index, class Axes>
void locate_as(const std::byte* positions, int64_t count, const NarrowAxes view, const Axes inner,
               std::byte* distances) {
  constexpr int64_t kIndexSize = sizeof(Index);
  const Tag<uint32_t> d;
  for (int64_t next = 0; next < count; next += kLanes<uint32_t>) {
    const int64_t i = std::min(next, count - kLanes<uint32_t>);
    // The next batch loads while this one is applied.
    for (int64_t at = 0; at < kLanes<uint32_t> * kIndexSize; at += kCacheLine)
      prefetch<2>(positions, (i + count) * kIndexSize + at);
    auto position = load_as_lanes<uint32_t, Index>(positions + i * kIndexSize);
    auto distance = hn::Add(hn::Set(d, view.first), hn::Mul(position, hn::Set(d, view.stride)));
    for (const NarrowAxis& axis : inner) {
      position = divide(position, axis);
      distance = hn::Add(distance, hn::Mul(position, hn::Set(d, axis.jump)));
    }
    store_vector(distance, distances + i * 4);
  }
}

bool locate(Indices positions, int64_t count, const NarrowAxes& view, std::byte* distances) {
  if (count < kLanes<uint32_t>) return false;
  const auto run = [&](auto inner) HWY_ATTR {
    positions.size == 8 ? locate_as<uint64_t>(positions.first, count, view, inner, distances)
                        : locate_as<uint32_t>(positions.first, count, view, inner, distances);
  };
  // The one division of a matrix keeps its constants in registers.
  view.inner.size() == 1 ? run(std::array{view.inner[0]}) : run(view.inner);
  return true;
}
