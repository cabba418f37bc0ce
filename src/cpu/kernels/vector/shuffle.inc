// Packing rows of at most 16 bytes, with one shuffle for as many as fit: RGBA to RGB, say, BGR to
// RGB, or pixels into their mirror image.

// The rows that it wrote, which are the first ones. None for a patch of another kind.
HWY_INLINE int64_t shuffle_rows(const Patch patch) {
  constexpr int64_t kBlock = 16;
  constexpr int64_t kWorthTheSetUp = 32;
  const auto [rows, dst_step, src_step] = patch.outer;
  if (rows < kWorthTheSetUp || dst_step != patch.inner.extent * patch.size || src_step == 0)
    return 0;
  const int64_t reach = (patch.inner.extent - 1) * patch.inner.src_step;
  const int64_t span = std::abs(reach) + patch.size;
  const int64_t src_pitch = std::abs(src_step);
  if (dst_step > kBlock || span > kBlock) return 0;
  const int64_t together = std::min(kBlock / dst_step, (kBlock - span) / src_pitch + 1);
  // A single row gains only if its elements would otherwise go one by one.
  if (together == 1 && (patch.inner.src_step == patch.size || patch.inner.extent < 3)) return 0;

  // The block starts with the first row, or ends with it if the rows go downwards.
  const int64_t lowest = std::min<int64_t>(reach, 0) + (src_step > 0 ? 0 : span - kBlock);
  std::byte order[kBlock] = {};
  for (int64_t at = 0, row = 0; row < together; ++row) {
    for (int64_t i = 0; i < patch.inner.extent; ++i) {
      for (int64_t part = 0; part < patch.size; ++part)
        order[at++] = std::byte(row * src_step + i * patch.inner.src_step + part - lowest);
    }
  }

  // Each load and store runs on into later rows, so the last few are left.
  const int64_t end =
      rows - std::max((kBlock - 1) / dst_step, (kBlock - span + src_pitch - 1) / src_pitch);
  const hn::Full128<uint8_t> d;
  const auto indices = load_vector(d, order);
  int64_t row = 0;
  for (; row < end; row += together) {
    const auto block = load_vector(d, patch.src + lowest + row * src_step);
    store_vector(hn::TableLookupBytes(block, indices), patch.dst + row * dst_step);
  }
  return std::min(row, rows);
}
