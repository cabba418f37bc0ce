// Packing a row that is reversed, or takes one of every few elements.

template <class D>
HWY_INLINE hn::Vec<D> reverse(D d, hn::Vec<D> forwards) {
  if constexpr (sizeof(hn::TFromD<D>) == 1) {
    // Highway 1.0 cannot reverse bytes, so reverse pairs and swap within them.
    const hn::Repartition<uint16_t, D> pairs;
    const auto reversed = hn::Reverse(pairs, hn::BitCast(pairs, forwards));
    return hn::BitCast(d, hn::Or(hn::ShiftLeft<8>(reversed), hn::ShiftRight<8>(reversed)));
  } else {
    return hn::Reverse(d, forwards);
  }
}

// The vector of elements 0, kStep, 2 * kStep... It also reads the gap beyond the last of them.
template <int kStep, class D>
HWY_INLINE hn::Vec<D> load_every(D d, const std::byte* from) {
  using T = hn::TFromD<D>;
  if constexpr (kStep == -1) {
    return reverse(d, load_vector(d, from - (kVectorBytes - sizeof(T))));
  } else if constexpr (kStep == 1) {
    return load_vector(d, from);
  } else if constexpr (kStep == 3) {
    hn::Vec<D> first, second, third;
    hn::LoadInterleaved3(d, reinterpret_cast<const T*>(from), first, second, third);
    return first;
  } else {
    return hn::ConcatEven(d, load_every<kStep / 2>(d, from + kStep / 2 * kVectorBytes),
                          load_every<kStep / 2>(d, from));
  }
}

// False, with nothing written, for rows with another step.
template <class T, int kStep>
bool try_gather_rows(const Patch patch) {
  constexpr int64_t kStepBytes = kStep * int64_t{sizeof(T)};
  if (patch.inner.src_step != kStepBytes) return false;
  if (kStep == 3 && !is_aligned<T>(patch.src, patch.outer.src_step)) return false;
  // The gap after the last element may not be ours to read, so that one is copied alone.
  const int64_t last = patch.inner.extent - 1;
  for_each_row(patch, last * kStepBytes, [&](std::byte* dst, const std::byte* src) HWY_ATTR {
    write_row<T, kStepBytes>(dst, src, last, patch.stream, [](const std::byte* from) HWY_ATTR {
      return load_every<kStep>(Tag<T>(), from);
    });
    store(load<T>(src, last * kStep), dst, last);
  });
  return true;
}

void gather_rows(const Patch& patch) {
  const bool done = with_lane_type(patch.size, [&]<class T>(T) HWY_ATTR {
    return patch.inner.extent > kLanes<T> &&
           (try_gather_rows<T, -1>(patch) || try_gather_rows<T, 2>(patch) ||
            try_gather_rows<T, 3>(patch) || try_gather_rows<T, 4>(patch));
  });
  if (!done) portable::copy_strided(patch);
}
