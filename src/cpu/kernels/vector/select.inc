// Picking out the Put updates that one thread owns. An index and a value each take a lane.

// For each mask, the lanes that are set. Highway 1.0's Compress has such a table too, but GCC
// rebuilds that one on the stack at every call.
template <size_t kCount>
constexpr auto kSetLanes = [] {
  std::array<std::array<uint8_t, kCount>, 1U << kCount> table{};
  for (size_t mask = 0; mask < table.size(); ++mask) {
    for (uint8_t lane = 0, found = 0; lane < kCount; ++lane) {
      if ((mask >> lane & 1) != 0) table[mask][found++] = lane;
    }
  }
  return table;
}();

// Moves the lanes that `mask` has to the front of both vectors.
template <class Lane, class V, class Mask>
HWY_INLINE void compress(Mask mask, V& first, V& second) {
  if constexpr (kLanes<Lane> > 8) {
    first = hn::Compress(first, mask);
    second = hn::Compress(second, mask);
  } else {
    uint8_t bits[8];
    hn::StoreMaskBits(Tag<Lane>(), mask, bits);
    const auto* row = reinterpret_cast<const std::byte*>(&kSetLanes<kLanes<Lane>>[bits[0]]);
    const auto lanes = hn::IndicesFromVec(Tag<Lane>(), load_as_lanes<Lane, uint8_t>(row));
    first = hn::TableLookupLanes(first, lanes);
    second = hn::TableLookupLanes(second, lanes);
  }
}

// The indices have been checked, so INT32 ones can be read as unsigned.
template <class Lane, class T, class Index>
int64_t select_as(const Updates updates, const Ownership owned) {
  constexpr int64_t kIndexSize = sizeof(Index);
  constexpr int64_t kLaneSize = sizeof(Lane);
  constexpr int64_t kSize = sizeof(T);
  const Tag<Lane> d;
  const auto lowest = hn::Set(d, static_cast<Lane>(owned.positions.lowest));
  const auto count = hn::Set(d, static_cast<Lane>(owned.positions.count()));
  int64_t kept = 0;
  int64_t i = 0;
  for (; i + kLanes<Lane> <= updates.count; i += kLanes<Lane>) {
    // The next batch loads while this one is applied.
    for (int64_t at = 0; at < kLanes<Lane> * kIndexSize; at += kCacheLine)
      prefetch<2>(updates.indices.first, (i + updates.count) * kIndexSize + at);
    prefetch<2>(updates.values, (i + updates.count) * kSize);
    auto positions = load_as_lanes<Lane, Index>(updates.indices.first + i * kIndexSize);
    auto values = load_as_lanes<Lane, T>(updates.values + i * kSize);
    const auto ours = hn::Lt(hn::Sub(positions, lowest), count);
    compress<Lane>(ours, positions, values);
    store_vector(positions, owned.indices + kept * kLaneSize);
    if constexpr (kSize == kLaneSize) {
      store_vector(values, owned.values + kept * kSize);
    } else {
      store_vector(hn::TruncateTo(hn::Rebind<T, Tag<Lane>>(), values), owned.values + kept * kSize);
    }
    kept += static_cast<int64_t>(hn::CountTrue(d, ours));
  }
  return kept + portable::select_updates({{updates.indices.first + i * kIndexSize, kIndexSize},
                                          updates.values + i * kSize,
                                          kSize,
                                          updates.count - i},
                                         {owned.positions, owned.indices + kept * kLaneSize,
                                          kLaneSize, owned.values + kept * kSize});
}

int64_t select_updates(const Updates& updates, const Ownership& owned) {
  int64_t kept = 0;
  const bool done = with_lane_type(updates.value_size, [&]<class T>(T) HWY_ATTR {
    using Lane = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
    // With two lanes, compressing gains nothing.
    if (kLanes<Lane> <= 2 || owned.index_size != sizeof(Lane)) return false;
    kept = updates.indices.size == 8 ? select_as<Lane, T, uint64_t>(updates, owned)
                                     : select_as<Lane, T, uint32_t>(updates, owned);
    return true;
  });
  return done ? kept : portable::select_updates(updates, owned);
}
