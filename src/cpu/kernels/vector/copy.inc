// Copying and filling rows that have no gaps.

// From here on the C library is as fast in the caches, and knows each processor's best way.
constexpr int64_t kLibraryBytes = 8192;

void copy_rows(const Patch& patch) {
  const Tag<uint8_t> d;
  const int64_t bytes = patch.inner.extent * patch.size;
  if (bytes < kVectorBytes || (bytes >= kLibraryBytes && !patch.stream))
    return portable::copy_rows(patch);
  const bool is_short = bytes <= kPrefetchedBytes;
  if (is_short && patch.stream && writes_whole_lines(patch.dst, patch.outer.dst_step, bytes)) {
    return for_each_row(patch, bytes, [=](std::byte* dst, const std::byte* src) HWY_ATTR {
      for (int64_t at = 0; at < bytes; at += kVectorBytes)
        stream_vector(load_vector(d, src + at), dst + at);
    });
  }
  // Aligning the stores of a few vectors would cost more than it gains.
  if (is_short && (!patch.stream || bytes < kMinStreamedBytes)) {
    return for_each_row(patch, bytes, [=](std::byte* dst, const std::byte* src) HWY_ATTR {
      const int64_t last = bytes - kVectorBytes;
      for (int64_t at = 0; at < last; at += kVectorBytes)
        store_vector(load_vector(d, src + at), dst + at);
      store_vector(load_vector(d, src + last), dst + last);
    });
  }
  for_each_row(
      patch, bytes, [=, stream = patch.stream](std::byte* dst, const std::byte* src) HWY_ATTR {
        write_row<uint8_t, 1>(dst, src, bytes, stream,
                              [d](const std::byte* at) HWY_ATTR { return load_vector(d, at); });
      });
}

template <class T>
bool fill_rows_of(const Patch patch) {
  for_each_row(patch, 0, [&](std::byte* dst, const std::byte* src) HWY_ATTR {
    write_row<T, 0>(dst, src, patch.inner.extent, patch.stream,
                    [value = load<T>(src)](const std::byte*)
                        HWY_ATTR { return hn::Set(Tag<T>(), value); });
  });
  return true;
}

void fill_rows(const Patch& patch) {
  const int64_t bytes = patch.inner.extent * patch.size;
  if (bytes < kVectorBytes) return portable::copy_strided(patch);
  const bool suits_memset = patch.size == 1 && bytes >= kLibraryBytes && !patch.stream;
  const auto fill = [&]<class T>(T) HWY_ATTR { return fill_rows_of<T>(patch); };
  if (suits_memset || !with_lane_type(patch.size, fill)) portable::fill_rows(patch);
}
