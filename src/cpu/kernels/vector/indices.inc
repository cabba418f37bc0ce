// Checking Put's indices.

// An index is bad if it or its distance to the last position is negative.
template <class Index>
bool all_below_as(const std::byte* indices, int64_t count, int64_t limit) {
  constexpr int64_t kSize = sizeof(Index);
  const Tag<Index> d;
  const auto last = hn::Set(
      d, static_cast<Index>(std::min<int64_t>(limit - 1, std::numeric_limits<Index>::max())));
  auto signs = hn::Zero(d);
  int64_t i = 0;
  HWY_UNROLL(4)
  for (; i + kLanes<Index> <= count; i += kLanes<Index>) {
    const auto index = load_vector(d, indices + i * kSize);
    signs = hn::Or(signs, hn::Or(index, hn::Sub(last, index)));
  }
  return hn::AllFalse(d, hn::Lt(signs, hn::Zero(d))) &&
         portable::all_below(indices + i * kSize, count - i, kSize, limit);
}

bool all_below(const std::byte* indices, int64_t count, int64_t size, int64_t limit) {
  return size == 8 ? all_below_as<int64_t>(indices, count, limit)
                   : all_below_as<int32_t>(indices, count, limit);
}
