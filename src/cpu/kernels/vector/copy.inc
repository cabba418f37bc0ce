// Copying and filling rows that have no gaps.

// From here on the C library is as fast in the caches, and knows each processor's best way.
constexpr int64_t kLibraryBytes = 2048;

// Rows of one to four 16-byte blocks, which overlap as needed.
void copy_small_rows(const Patch patch, int64_t bytes) {
  const hn::Full128<uint8_t> d;
  const int64_t starts[] = {0, 16, bytes - 32, bytes - 16};
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    for (const int64_t start : starts) {
      store_vector(load_vector(d, patch.src + row * patch.outer.src_step + start),
                   patch.dst + row * patch.outer.dst_step + start);
    }
  }
}

void copy_rows(const Patch& job) {
  const Patch patch = job;
  const int64_t bytes = patch.inner.extent * patch.size;
  if (bytes <= 32 || (bytes >= kLibraryBytes && !patch.stream)) return portable::copy_rows(job);
  if (bytes < kVectorBytes) return copy_small_rows(patch, bytes);
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    // Each row is a new stream, which the processor is slow to notice.
    prefetch<2>(patch.src, (row + 4) * patch.outer.src_step);
    write_row<uint8_t, 1>(patch.dst + row * patch.outer.dst_step,
                          patch.src + row * patch.outer.src_step, bytes, patch.stream,
                          [](const std::byte* from)
                              HWY_ATTR { return load_vector(Tag<uint8_t>(), from); });
  }
}

template <class T>
void fill_rows_of(const Patch patch) {
  for (int64_t row = 0; row < patch.outer.extent; ++row) {
    const auto pattern = hn::Set(Tag<T>(), load<T>(patch.src + row * patch.outer.src_step));
    write_row<T, 0>(patch.dst + row * patch.outer.dst_step, patch.src, patch.inner.extent,
                    patch.stream, [&](const std::byte*) HWY_ATTR { return pattern; });
  }
}

void fill_rows(const Patch& patch) {
  const int64_t bytes = patch.inner.extent * patch.size;
  if (bytes < kVectorBytes) return portable::copy_strided(patch);
  switch (patch.size) {
    case 1:
      return bytes >= kLibraryBytes && !patch.stream ? portable::fill_rows(patch)
                                                     : fill_rows_of<uint8_t>(patch);
    case 2:
      return fill_rows_of<uint16_t>(patch);
    case 4:
      return fill_rows_of<uint32_t>(patch);
    case 8:
      return fill_rows_of<uint64_t>(patch);
    default:
      return portable::fill_rows(patch);
  }
}
