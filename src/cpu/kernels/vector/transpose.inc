// Transposing in registers. Shuffles are cheap within a 16-byte block, so a vector is gathered from
// 16 bytes of several sources, each block a row of a square of its own. After the squares are
// transposed, it holds adjacent elements of one destination row.

template <class T>
constexpr int64_t kSquare = 16 / sizeof(T);

// Transposes each of the squares that `rows` hold side by side.
template <class D, int64_t kSide = kSquare<hn::TFromD<D>>>
HWY_INLINE void transpose_squares(D d, hn::Vec<D>* rows) {
  // A perfect shuffle, repeated log2(side) times, is a transposition.
  HWY_UNROLL(4)
  for (int64_t round = 1; round < kSide; round *= 2) {
    hn::Vec<D> shuffled[kSide];
    HWY_UNROLL(8)
    for (int64_t i = 0; i < kSide / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + kSide / 2]);
      shuffled[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[i + kSide / 2]);
    }
    HWY_UNROLL(16)
    for (int64_t i = 0; i < kSide; ++i) rows[i] = shuffled[i];
  }
}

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

// Element i of source k becomes element k of row i.
template <class Rows, class Sources>
struct Transposition {
  Rows rows;
  Sources sources;
  int64_t count;
  int64_t length;
  Offsets next;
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

// Takes kVectors vectors' worth of sources at a time. The last step in each direction moves back to
// overlap the one before, so nothing is left over.
template <int64_t kVectors, bool kStream, class D, class Rows, class Sources>
void transpose_with(D d, const Transposition<Rows, Sources> job) {
  using T = hn::TFromD<D>;
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kSide = kSquare<T>;
  constexpr int64_t kPerVector = hn::MaxLanes(D());
  constexpr int64_t kWidth = kVectors * kPerVector;
  // Where 64 bytes straddle two lines, the first is shared with those before them.
  constexpr int64_t kLastByte = kCacheLine - 1;
  for (int64_t first = 0; first < job.count; first += kWidth) {
    const int64_t k = std::min(first, job.count - kWidth);
    for (int64_t next = 0; next < job.length; next += kSide) {
      const int64_t i = std::min(next, job.length - kSide);
      const Sources sources = job.sources.from(k, i * kSize);
      const Rows dst = job.rows.from(i, k * kSize);
      // Processors follow too few streams to prefetch the next tile themselves. Four steps use
      // up a line of each source, so each step asks for a quarter of the lines.
      if (kWidth >= 4 && job.next.src != 0) {
        const int64_t phase = next / kSide & 3;
        const Sources quarter =
            sources.from(phase * (kWidth / 4), job.next.src + kLastByte - 16 * phase);
        for (int64_t q = 0; q < kWidth / 4; ++q) prefetch<2>(quarter[q], 0);
      }
      for (int64_t row = 0; !kStream && job.next.dst != 0 && row < kSide; ++row)
        prefetch<2>(dst[row], job.next.dst + kLastByte);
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

// These return false, with nothing written, for a job that is smaller than a square.

template <class Rows, class Sources>
bool transpose(const Transposition<Rows, Sources>& job, int64_t size, bool stream) {
  return with_lane_type(size, [&]<class T>(T) HWY_ATTR {
    if (std::min(job.count, job.length) < kSquare<T>) return false;
    constexpr int64_t kPerLine = kCacheLine / kVectorBytes;
    if constexpr (std::same_as<Rows, Spaced<std::byte>>) {
      if (stream && writes_whole_lines(job.rows.first, job.rows.step, job.count * size)) {
        transpose_with<kPerLine, true>(Tag<T>(), job);
        return true;
      }
    }
    // Half a line may be evicted before its rest comes. But a line's worth of the squares of
    // narrow elements would not fit the registers.
    constexpr int64_t kPerStep = sizeof(T) >= 4 ? kPerLine : 1;
    job.count >= kPerStep* kLanes<T> ? transpose_with<kPerStep, false>(Tag<T>(), job)
                                     : transpose_with<1, false>(hn::Full128<T>(), job);
    return true;
  });
}

bool transpose(const Patch& patch) {
  return transpose<Spaced<std::byte>, Spaced<const std::byte>>({{patch.dst, patch.outer.dst_step},
                                                                {patch.src, patch.inner.src_step},
                                                                patch.inner.extent,
                                                                patch.outer.extent,
                                                                patch.next},
                                                               patch.size, patch.stream);
}

bool transpose(const Weave& job) {
  const Listed sources{job.sources.data(), 0};
  return transpose<Spaced<std::byte>, Listed>(
      {{job.dst, job.pitch}, sources, std::ssize(job.sources), job.length, job.next}, job.size,
      job.stream);
}

bool transpose(const Crossing& job) {
  const Tabled<std::byte> rows{job.dst, job.rows.data()};
  const Tabled<const std::byte> sources{job.src, job.sources.data()};
  return transpose<Tabled<std::byte>, Tabled<const std::byte>>(
      {rows, sources, std::ssize(job.sources), std::ssize(job.rows), job.next}, job.size, false);
}
