// Transposing many sources. A vector is gathered from 16 bytes of several sources; after its
// squares are transposed it holds adjacent elements of one destination row.

// Three ways to give the starts of several rows. `from(k, bytes)` leaves out the first k rows, and
// so many bytes of the others.

template <class Byte>
struct Spaced {
  HWY_INLINE Byte* operator[](int64_t k) const { return first + k * step; }
  HWY_INLINE Spaced from(int64_t k, int64_t bytes) const {
    return {first + k * step + bytes, step};
  }

  Byte* first;
  int64_t step;
};

template <class Byte>
struct Tabled {
  HWY_INLINE Byte* operator[](int64_t k) const { return base + offsets[k]; }
  HWY_INLINE Tabled from(int64_t k, int64_t bytes) const { return {base + bytes, offsets + k}; }

  Byte* base;
  const int64_t* offsets;
};

struct Listed {
  HWY_INLINE const std::byte* operator[](int64_t k) const { return list[k] + offset; }
  HWY_INLINE Listed from(int64_t k, int64_t bytes) const { return {list + k, offset + bytes}; }

  const std::byte* const* list;
  int64_t offset;
};

// Element i of source k becomes element k of row i. If `length` is less than a square's side, that
// many elements can be read from each source all the same.
template <class Rows, class Sources>
struct Transposition {
  Rows rows;
  Sources sources;
  int64_t count;
  int64_t length;
  Offsets next;
  bool uncached;  // Such rows are streamed if they are whole lines, and otherwise prefetched.
};

// Block b comes from sources[k + b * kSquare].
template <class D, class Sources>
HWY_INLINE hn::Vec<D> load_blocks(D d, Sources sources, int64_t k) {
  constexpr auto kCount = static_cast<int64_t>(hn::MaxLanes(D()));
  if constexpr (kCount == kSquare<hn::TFromD<D>>) {
    return load_vector(d, sources[k]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, sources, k + kCount / 2),
                       load_blocks(half, sources, k));
  }
}

// Writes the rows from `begin` to `end`, from kVectors vectors' worth of sources at a time. The
// last step in each direction moves back to overlap the one before, so nothing is left over.
template <int64_t kVectors, bool kStream, class D, class Rows, class Sources>
void transpose_with(D d, const Transposition<Rows, Sources> job, int64_t begin, int64_t end) {
  using T = hn::TFromD<D>;
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kSide = kSquare<T>;
  constexpr int64_t kPerVector = hn::MaxLanes(D());
  constexpr int64_t kWidth = kVectors * kPerVector;
  // Where 64 bytes straddle two lines, the first is shared with those before them.
  constexpr int64_t kLastByte = kCacheLine - 1;
  const int64_t height = std::min(kSide, job.length);
  // With a near last cache, the result is worth asking for only if it comes from memory.
  const bool near = machine().near_last_cache;
  const bool prefetches_dst = !kStream && job.next.dst != 0 && (job.uncached || !near);
  // Such a processor also follows a few sources by itself.
  constexpr int64_t kFewSources = 16;
  const bool prefetches_src =
      job.next.src != 0 && (job.uncached || !near || job.count > kFewSources);
  for (int64_t first = 0; first < job.count; first += kWidth) {
    const int64_t k = std::min(first, job.count - kWidth);
    const int64_t next_column =
        first + kWidth < job.count ? kWidth * kSize + kLastByte : job.next.dst - k * kSize;
    for (int64_t next = begin; next < end; next += kSide) {
      const int64_t i = std::min(next, job.length - height);
      const Sources sources = job.sources.from(k, i * kSize);
      const Rows dst = job.rows.from(i, k * kSize);
      // Processors follow too few streams to prefetch the next tile themselves. Four steps use
      // up a line of each source, so each step asks for a quarter of the lines.
      if (kWidth >= 4 && prefetches_src) {
        const int64_t phase = next / kSide & 3;
        const Sources quarter =
            sources.from(phase * (kWidth / 4), job.next.src + kLastByte - 16 * phase);
        for (int64_t q = 0; q < kWidth / 4; ++q) prefetch<2>(quarter[q], 0);
      }
      for (int64_t row = 0; prefetches_dst && row < height; ++row) {
        prefetch<2>(dst[row], job.next.dst + kLastByte);
        if (!near) prefetch<1>(dst[row], next_column);
      }
      hn::Vec<D> rows[kVectors][kSide];
      HWY_UNROLL(4)
      for (int64_t v = 0; v < kVectors; ++v) {
        HWY_UNROLL(16)
        for (int64_t row = 0; row < kSide; ++row)
          rows[v][row] = load_blocks(d, sources, v * kPerVector + row);
        transpose_squares(d, rows[v]);
      }
      HWY_UNROLL(16)
      for (int64_t row = 0; row < kSide; ++row) {
        if (row == height) break;
        HWY_UNROLL(4)
        for (int64_t v = 0; v < kVectors; ++v) {
          std::byte* to = dst[row] + v * kPerVector * kSize;
          if constexpr (kStream) {
            stream_vector(rows[v][row], to);
          } else {
            store_vector(rows[v][row], to);
          }
        }
      }
    }
  }
}

// Judged by the first two of each. A set of the cache cannot hold 16 such sources.
template <class Job>
HWY_INLINE bool has_only_crowded_sources(const Job& job) {
  return is_crowding(job.sources[1] - job.sources[0]) && !is_crowding(job.rows[1] - job.rows[0]);
}

// There are sources for at least one square.
template <class Job>
bool transpose_cached(const Job& job, int64_t size) {
  return with_lane_type(size, [&]<class T>(T) HWY_ATTR {
    // Half a line may be evicted before its rest comes. But a line's worth of the squares of
    // narrow elements would not fit the registers.
    constexpr int64_t kPerStep = sizeof(T) >= 4 ? kCacheLine / kVectorBytes : 1;
    if (job.count >= kPerStep * kLanes<T> && !(sizeof(T) == 4 && has_only_crowded_sources(job))) {
      transpose_with<kPerStep, false>(Tag<T>(), job, 0, job.length);
    } else if (job.count >= kLanes<T>) {
      transpose_with<1, false>(Tag<T>(), job, 0, job.length);
    } else {
      transpose_with<1, false>(hn::Full128<T>(), job, 0, job.length);
    }
    return true;
  });
}

template <class Sources>
bool transpose(const Transposition<Spaced<std::byte>, Sources>& job, int64_t size) {
  if (!job.uncached || !writes_whole_lines(job.rows.first, job.rows.step, job.count * size))
    return transpose_cached(job, size);
  return with_lane_type(size, [&]<class T>(T) HWY_ATTR {
    // Intel's servers take streamed lines a fifth faster if their neighbours follow soon, so a few
    // rows are finished at a time.
    const int64_t band = machine().near_last_cache ? job.length : 2 * kSquare<T>;
    for (int64_t row = 0; row < job.length; row += band)
      transpose_with<kCacheLine / kVectorBytes, true>(Tag<T>(), job, row,
                                                      std::min(row + band, job.length));
    return true;
  });
}

// These three return false, with nothing written, for a job that is too small.

bool transpose(const Weave& job) {
  const int64_t count = std::ssize(job.sources);
  return std::min(count, job.length) * job.size >= 16 && transpose<Listed>({{job.dst, job.pitch},
                                                                            {job.sources.data(), 0},
                                                                            count,
                                                                            job.length,
                                                                            job.next,
                                                                            job.stream},
                                                                           job.size);
}

bool transpose(const Crossing& job) {
  const Transposition<Tabled<std::byte>, Tabled<const std::byte>> tabled{
      {job.dst, job.rows.data()},
      {job.src, job.sources.data()},
      std::ssize(job.sources),
      std::ssize(job.rows),
      job.next,
      job.uncached};
  return std::min(tabled.count, tabled.length) * job.size >= 16 &&
         transpose_cached(tabled, job.size);
}

bool transpose(const Patch& patch) {
  const Loop sources = patch.inner;
  // Short sources are read on into those after them, which the last few do not have.
  int64_t last_few = 0;
  if (const int64_t excess = 16 - patch.outer.extent * patch.size; excess > 0) {
    if (sources.src_step <= 0 || patch.outer.extent == 1) return false;
    last_few = (excess + sources.src_step - 1) / sources.src_step;
  }
  const int64_t count = sources.extent - last_few;
  const Transposition<Spaced<std::byte>, Spaced<const std::byte>> spaced{
      {patch.dst, patch.outer.dst_step},
      {patch.src, sources.src_step},
      count,
      patch.outer.extent,
      patch.next,
      patch.stream};
  if (count * patch.size < 16 || !transpose(spaced, patch.size)) return false;
  if (last_few > 0) portable::copy_strided(patch.after(&Patch::inner, count));
  return true;
}
