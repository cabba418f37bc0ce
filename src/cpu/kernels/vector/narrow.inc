// Weaving sources that are too few to fill a vector. Each gives whole vectors, and each square
// that they make gives 16 bytes of some destination rows.

// With fewer sources than a square has, each store spills into the rows after it, which are
// written later.
template <class T>
void weave_narrow_as(const Weave job) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kSide = kSquare<T>;
  const Tag<T> d;
  const int64_t count = std::ssize(job.sources);
  const int64_t lines = (kLanes<T> * job.pitch + kCacheLine - 1) / kCacheLine;
  const bool prefetching = !machine().near_last_cache;
  const bool prefetches_dst = prefetching && job.pitch == job.row_bytes();
  for (int64_t next = 0; next < job.length; next += kLanes<T>) {
    const int64_t i = std::min(next, job.length - kLanes<T>);
    std::byte* const dst = job.dst + i * job.pitch;
    for (int64_t line = 0; prefetches_dst && line < lines; ++line)
      prefetch<1>(dst, kPrefetchedBytes + line * kCacheLine);
    for (int64_t first = 0; first < count; first += kSide) {
      const int64_t k = std::max<int64_t>(std::min(first, count - kSide), 0);
      hn::Vec<Tag<T>> rows[kSide];
      HWY_UNROLL(16)
      for (int64_t r = 0; r < kSide; ++r) {
        const std::byte* from =
            job.sources[static_cast<size_t>(std::min(k + r, count - 1))] + i * kSize;
        if (prefetching) prefetch<1>(from, 4 * kCacheLine);
        rows[r] = load_vector(d, from);
      }
      transpose_squares(d, rows);
      HWY_ALIGN std::byte blocks[kSide][kVectorBytes];
      HWY_UNROLL(16)
      for (int64_t r = 0; r < kSide; ++r) store_vector(rows[r], blocks[r]);
      std::byte* to = dst + k * kSize;
      for (int64_t square = 0; square < kVectorBytes / 16; ++square) {
        HWY_UNROLL(16)
        for (int64_t r = 0; r < kSide; ++r, to += job.pitch)
          store(load<Bits128>(blocks[r], square), to);
      }
    }
  }
}

// False, with nothing written, for a job of another kind.
bool weave_narrow(const Weave& job) {
  const int64_t row_bytes = job.row_bytes();
  const bool spills = row_bytes < 16;
  if (row_bytes >= kCacheLine || (spills && job.pitch != row_bytes)) return false;
  Weave body = job;
  if (spills) body.length -= 15 / row_bytes;
  if (body.length * job.size < kVectorBytes) return false;
  return with_lane_type(job.size, [&]<class T>(T) HWY_ATTR {
    weave_narrow_as<T>(body);
    portable::weave_from(job, body.length);
    return true;
  });
}
