// Splitting adjacent groups of 2, 3 or 4 elements into rows: pixels into planes, or complex numbers
// into parts.

template <class T, int64_t kCount>
void deinterleave_as(const Patch patch) {
  constexpr int64_t kSize = sizeof(T);
  const Tag<T> d;
  for (int64_t next = 0; next < patch.inner.extent; next += kLanes<T>) {
    const int64_t i = std::min(next, patch.inner.extent - kLanes<T>);
    const auto* typed = reinterpret_cast<const T*>(patch.src) + i * kCount;
    hn::Vec<Tag<T>> rows[4];
    if constexpr (kCount == 2) hn::LoadInterleaved2(d, typed, rows[0], rows[1]);
    if constexpr (kCount == 3) hn::LoadInterleaved3(d, typed, rows[0], rows[1], rows[2]);
    if constexpr (kCount == 4) hn::LoadInterleaved4(d, typed, rows[0], rows[1], rows[2], rows[3]);
    for (int64_t k = 0; k < kCount; ++k)
      store_vector(rows[k], patch.dst + k * patch.outer.dst_step + i * kSize);
  }
}

// False, with nothing written, for a patch of another kind.
bool deinterleave(const Patch& patch) {
  const int64_t count = patch.outer.extent;
  // Streaming rows are better picked out one by one, each from its own first whole line.
  if (count < 2 || count > 4 || patch.inner.src_step != count * patch.size || patch.stream)
    return false;
  return with_lane_type(patch.size, [&]<class T>(T) HWY_ATTR {
    if (!is_aligned<T>(patch.src) || patch.inner.extent < kLanes<T>) return false;
    if (count == 2) deinterleave_as<T, 2>(patch);
    if (count == 3) deinterleave_as<T, 3>(patch);
    if (count == 4) deinterleave_as<T, 4>(patch);
    return true;
  });
}
