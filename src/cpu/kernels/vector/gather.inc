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

// The first or the last element of each group of kCount.
template <int kCount, bool kLast, class D>
HWY_INLINE hn::Vec<D> load_one_of(D d, const std::byte* from) {
  using T = hn::TFromD<D>;
  if constexpr (kCount == 1) {
    return load_vector(d, from);
  } else if constexpr (kCount == 3) {
    hn::Vec<D> first, second, third;
    hn::LoadInterleaved3(d, reinterpret_cast<const T*>(from), first, second, third);
    return kLast ? third : first;
  } else {
    constexpr size_t kHalfBytes = hn::MaxLanes(D()) * sizeof(T) * kCount / 2;
    const auto low = load_one_of<kCount / 2, kLast>(d, from);
    const auto high = load_one_of<kCount / 2, kLast>(d, from + kHalfBytes);
    return kLast ? hn::ConcatOdd(d, high, low) : hn::ConcatEven(d, high, low);
  }
}

// The vector of elements 0, kStep, 2 * kStep... It also reads the gap beyond the last of them.
template <int kStep, class D>
HWY_INLINE hn::Vec<D> load_every(D d, const std::byte* from) {
  if constexpr (kStep > 0) {
    return load_one_of<kStep, false>(d, from);
  } else {
    constexpr size_t kBelow = (hn::MaxLanes(D()) * -kStep - 1) * sizeof(hn::TFromD<D>);
    return reverse(d, load_one_of<-kStep, true>(d, from - kBelow));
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

template <class T, int... kSteps>
bool try_gather_rows(const Patch& patch) {
  const auto try_step = [&]<int kStep>(std::integral_constant<int, kStep>) HWY_ATTR {
    if (patch.inner.src_step != kStep * int64_t{sizeof(T)}) return false;
    if (kStep % 3 == 0 && !is_aligned<T>(patch.src, patch.outer.src_step)) return false;
    gather_rows_of<T, kStep>(patch);
    return true;
  };
  return patch.inner.extent > kSquare<T> &&
         (try_step(std::integral_constant<int, kSteps>()) || ...);
}

// For other short steps: each element counts as a row of its own, and those are shuffled.
bool try_shuffle_elements(const Patch& patch) {
  constexpr int64_t kWorthTheSetUp = 512;
  // A block of 16 bytes must hold three.
  if (patch.inner.extent < kWorthTheSetUp || 2 * std::abs(patch.inner.src_step) + patch.size > 16)
    return false;
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    const Patch rest = patch.after(&Patch::outer, row);
    const int64_t done =
        shuffle_rows({rest.dst, rest.src, {1, patch.size, patch.size}, patch.inner, patch.size});
    portable::copy_strided(
        Patch{rest.dst, rest.src, patch.inner, {1, 0, 0}, patch.size}.after(&Patch::inner, done));
  }
  return true;
}

void gather_rows(const Patch& patch) {
  const bool done = with_lane_type(patch.size, [&]<class T>(T) HWY_ATTR {
    // Wider elements would gain too little from these to be worth the code.
    if constexpr (sizeof(T) <= 2) {
      if (try_gather_rows<T, -2, -3, -4>(patch)) return true;
    }
    return try_gather_rows<T, -1, 2, 3, 4>(patch);
  });
  if (!done && !try_shuffle_elements(patch)) portable::copy_strided(patch);
}
