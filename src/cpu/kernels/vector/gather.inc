// Packing a row that is reversed, or takes one of every 2, 3 or 4 elements.

// The vector of elements 0, kStep, 2 * kStep... It reads up to the gap after the last of them.
template <int kStep, class D>
HWY_INLINE hn::Vec<D> load_every(D d, const std::byte* from) {
  using T = hn::TFromD<D>;
  constexpr size_t kBytes = hn::MaxLanes(D()) * sizeof(T);
  if constexpr (kStep == -1) {
    const auto forwards = load_vector(d, from - (kBytes - sizeof(T)));
    if constexpr (sizeof(T) == 1) {
      // Highway 1.0 cannot reverse bytes, so reverse pairs and swap within them.
      const hn::Repartition<uint16_t, D> pairs;
      const auto reversed = hn::Reverse(pairs, hn::BitCast(pairs, forwards));
      return hn::BitCast(d, hn::Or(hn::ShiftLeft<8>(reversed), hn::ShiftRight<8>(reversed)));
    } else {
      return hn::Reverse(d, forwards);
    }
  } else if constexpr (kStep == 2) {
    return hn::ConcatEven(d, load_vector(d, from + kBytes), load_vector(d, from));
  } else if constexpr (kStep == 4) {
    return hn::ConcatEven(d, load_every<2>(d, from + 2 * kBytes), load_every<2>(d, from));
  } else {
    hn::Vec<D> first, second, third;
    hn::LoadInterleaved3(d, reinterpret_cast<const T*>(from), first, second, third);
    return first;
  }
}

template <class T, int kStep>
void gather_rows_of(const Patch patch) {
  // The gap after the last element may not be ours to read, so that one is copied alone.
  const int64_t last = patch.inner.extent - 1;
  const int64_t bytes = patch.inner.extent * int64_t{sizeof(T)};
  const RowWalk rows(patch, bytes, kStep > 0 ? kStep * bytes : 0);
  // Blocks of 16 bytes fit rows that are too short for whole vectors, or would compute most of
  // theirs twice.
  if (bytes <= 2 * kCacheLine) {
    return rows.run([last](std::byte* dst, const std::byte* src) HWY_ATTR {
      const auto gather = [&](int64_t i) HWY_ATTR {
        const int64_t at = i * int64_t{sizeof(T)};
        store_vector(load_every<kStep>(hn::Full128<T>(), src + at * kStep), dst + at);
      };
      for (int64_t i = 0; i < last - kSquare<T>; i += kSquare<T>) gather(i);
      gather(last - kSquare<T>);
      store(load<T>(src, last * kStep), dst, last);
    });
  }
  rows.run([&](std::byte* dst, const std::byte* src) HWY_ATTR {
    write_row<T, kStep * int64_t{sizeof(T)}>(
        dst, src, last, patch.stream,
        [](const std::byte* from) HWY_ATTR { return load_every<kStep>(Tag<T>(), from); });
    store(load<T>(src, last * kStep), dst, last);
  });
}

template <class T>
bool try_gather_rows(const Patch& patch) {
  constexpr int64_t kSize = sizeof(T);
  const int64_t step = patch.inner.src_step;
  if (patch.inner.extent <= kSquare<T>) return false;
  if (step == -kSize) {
    gather_rows_of<T, -1>(patch);
  } else if (step == 2 * kSize) {
    gather_rows_of<T, 2>(patch);
  } else if (step == 3 * kSize && is_aligned<T>(patch.src, patch.outer.src_step)) {
    gather_rows_of<T, 3>(patch);
  } else if (step == 4 * kSize) {
    gather_rows_of<T, 4>(patch);
  } else {
    return false;
  }
  return true;
}

void gather_rows(const Patch& patch) {
  if (!with_lane_type(patch.size, [&]<class T>(T) HWY_ATTR { return try_gather_rows<T>(patch); })) {
    portable::copy_strided(patch);
  }
}
