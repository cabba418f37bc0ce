// Finding the bounds of Put's indices.

template <class Index>
Bounds find_bounds_as(const std::byte* indices, int64_t count) {
  constexpr int64_t kSize = sizeof(Index);
  constexpr int64_t kPerLine = kCacheLine / kSize;
  const Tag<Index> d;
  auto lowest = hn::Set(d, load<Index>(indices));
  auto highest = lowest;
  const auto include_line = [&](int64_t i) HWY_ATTR {
    prefetch<1>(indices, i * kSize + kPrefetchedBytes);
    auto low = load_vector(d, indices + i * kSize);
    auto high = low;
    for (int64_t k = kLanes<Index>; k < kPerLine; k += kLanes<Index>) {
      const auto more = load_vector(d, indices + (i + k) * kSize);
      low = hn::Min(low, more);
      high = hn::Max(high, more);
    }
    lowest = hn::Min(lowest, low);
    highest = hn::Max(highest, high);
  };
  const int64_t part = length_of_parts(count * kSize) / kSize;
  for (int64_t i = 0; i < part; i += kPerLine) {
    for (int64_t k = 0; k < kParts; ++k) include_line(i + k * part);
  }
  for (int64_t i = kParts * part; i < count; i += kPerLine)
    include_line(std::min(i, count - kPerLine));
  return {hn::GetLane(hn::MinOfLanes(d, lowest)), hn::GetLane(hn::MaxOfLanes(d, highest))};
}

Bounds find_bounds(Indices indices, int64_t count) {
  if (count * indices.size < kCacheLine) return portable::find_bounds(indices, count);
  return indices.size == 8 ? find_bounds_as<int64_t>(indices.first, count)
                           : find_bounds_as<int32_t>(indices.first, count);
}
