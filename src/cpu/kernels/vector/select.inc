// Picking out the Put updates that one thread owns.

using Wide = Tag<uint64_t>;

// One T in each 64-bit lane.
template <class T>
HWY_INLINE hn::Vec<Wide> load_wide(const std::byte* from) {
  const auto narrow = load_vector(hn::Rebind<T, Wide>(), from);
  if constexpr (sizeof(T) == 8) {
    return narrow;
  } else if constexpr (sizeof(T) == 4) {
    return hn::PromoteTo(Wide(), narrow);
  } else {
    return hn::PromoteTo(Wide(), hn::PromoteTo(hn::Rebind<uint32_t, Wide>(), narrow));
  }
}

// For each mask, the lanes that are set. Highway 1.0's Compress has such a table too, but GCC
// rebuilds that one on the stack at every call.
constexpr auto kSetLanes = [] {
  std::array<std::array<uint8_t, kLanes<uint64_t>>, 1U << kLanes<uint64_t>> table{};
  for (size_t mask = 0; mask < table.size(); ++mask) {
    for (uint8_t lane = 0, found = 0; lane < kLanes<uint64_t>; ++lane) {
      if ((mask >> lane & 1) != 0) table[mask][found++] = lane;
    }
  }
  return table;
}();

// The indices have been checked, so INT32 ones can be read as unsigned.
template <class T, class Index>
int64_t select_as(const Updates updates, const Ownership owned) {
  constexpr int64_t kIndexSize = sizeof(Index);
  constexpr int64_t kSize = sizeof(T);
  const Wide d;
  const auto begin = hn::Set(d, static_cast<uint64_t>(owned.begin));
  const auto length = hn::Set(d, static_cast<uint64_t>(owned.end - owned.begin));
  int64_t kept = 0;
  int64_t i = 0;
  for (; i + kLanes<uint64_t> <= updates.count; i += kLanes<uint64_t>) {
    // The next batch loads while this one is applied.
    prefetch<2>(updates.indices, (i + updates.count) * kIndexSize);
    prefetch<2>(updates.values, (i + updates.count) * kSize);
    const auto positions = load_wide<Index>(updates.indices + i * kIndexSize);
    uint8_t ours[8];
    hn::StoreMaskBits(d, hn::Lt(hn::Sub(positions, begin), length), ours);
    const auto lanes = hn::IndicesFromVec(
        d, load_wide<uint8_t>(reinterpret_cast<const std::byte*>(&kSetLanes[ours[0]])));
    const auto values = hn::TableLookupLanes(load_wide<T>(updates.values + i * kSize), lanes);
    store_vector(hn::TableLookupLanes(positions, lanes), owned.indices + kept * 8);
    if constexpr (kSize == 8) {
      store_vector(values, owned.values + kept * kSize);
    } else {
      store_vector(hn::TruncateTo(hn::Rebind<T, Wide>(), values), owned.values + kept * kSize);
    }
    kept += std::popcount(ours[0]);
  }
  return kept + portable::select_updates({updates.indices + i * kIndexSize, kIndexSize,
                                          updates.values + i * kSize, kSize, updates.count - i},
                                         {owned.begin, owned.end, owned.indices + kept * 8,
                                          owned.values + kept * kSize});
}

int64_t select_updates(const Updates& updates, const Ownership& owned) {
  int64_t kept = 0;
  // With two lanes, compressing gains nothing.
  const bool done =
      kLanes<uint64_t> > 2 && with_lane_type(updates.value_size, [&]<class T>(T) HWY_ATTR {
        kept = updates.index_size == 8 ? select_as<T, uint64_t>(updates, owned)
                                       : select_as<T, uint32_t>(updates, owned);
        return true;
      });
  return done ? kept : portable::select_updates(updates, owned);
}
