// Transposing in registers.
//
// Shuffles are cheap within a 16-byte block, so each block holds a square of its own. A vector is
// gathered from blocks of different sources; after the squares are transposed it holds adjacent
// elements of one destination row.

template <class T>
constexpr size_t kSquare = 16 / sizeof(T);

// Block b comes from sources[b * kSquare].
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const std::byte* const* sources, int64_t offset) {
  constexpr size_t kCount = hn::MaxLanes(D());
  if constexpr (kCount == kSquare<hn::TFromD<D>>) {
    return load_vector(d, sources[0] + offset);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, sources + kCount / 2, offset),
                       load_blocks(half, sources, offset));
  }
}

// One vector's worth of sources, and a square's worth of their elements from `offset` on.
template <class D, class V = hn::Vec<D>, size_t kSide = kSquare<hn::TFromD<D>>>
HWY_INLINE void transpose_squares(D d, const std::byte* const* sources, int64_t offset, V* rows) {
  HWY_UNROLL(16)
  for (size_t i = 0; i < kSide; ++i) rows[i] = load_blocks(d, sources + i, offset);
  // A perfect shuffle, repeated log2(side) times, is a transposition.
  HWY_UNROLL(4)
  for (size_t round = 1; round < kSide; round *= 2) {
    V shuffled[kSide];
    HWY_UNROLL(8)
    for (size_t i = 0; i < kSide / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + kSide / 2]);
      shuffled[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[i + kSide / 2]);
    }
    HWY_UNROLL(16)
    for (size_t i = 0; i < kSide; ++i) rows[i] = shuffled[i];
  }
}

// Takes kVectors vectors' worth of sources at a time. The last step in each direction moves back
// to overlap the one before, so nothing is left over.
template <int64_t kVectors, bool kStream, class D>
void transpose_with(D d, const Weave job) {
  using T = hn::TFromD<D>;
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kSide = kSquare<T>;
  constexpr int64_t kPerVector = hn::MaxLanes(D());
  constexpr int64_t kWidth = kVectors * kPerVector;
  // Processors follow too few streams to prefetch this themselves. It is the next tile's part.
  constexpr int64_t kAhead = 4 * kCacheLine;
  const bool scattered = !kStream && job.pitch != job.row_bytes();
  const int64_t count = std::ssize(job.sources);
  for (int64_t first = 0; first < count; first += kWidth) {
    const int64_t k = std::min(first, count - kWidth);
    const std::byte* const* sources = job.sources.data() + k;
    for (int64_t next = 0; next < job.length; next += kSide) {
      const int64_t i = std::min(next, job.length - kSide);
      // Four steps use up a line of each source, so each step asks for a quarter of the lines.
      if constexpr (kWidth >= 4) {
        const std::byte* const* quarter = sources + (next / kSide & 3) * (kWidth / 4);
        for (int64_t q = 0; q < kWidth / 4; ++q) prefetch<2>(quarter[q], i * kSize + kAhead);
      }
      for (int64_t row = 0; scattered && row < kSide; ++row) {
        prefetch<2>(job.dst, (i + kAhead / kSize + row) * job.pitch + k * kSize);
      }
      hn::Vec<D> rows[kVectors][kSide];
      HWY_UNROLL(4)
      for (int64_t v = 0; v < kVectors; ++v)
        transpose_squares(d, sources + v * kPerVector, i * kSize, rows[v]);
      HWY_UNROLL(16)
      for (int64_t row = 0; row < kSide; ++row) {
        HWY_UNROLL(4)
        for (int64_t v = 0; v < kVectors; ++v) {
          std::byte* to = job.dst + (i + row) * job.pitch + (k + v * kPerVector) * kSize;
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

// False, with nothing written, for a job that is smaller than one square.
bool transpose(const Weave& job) {
  const int64_t count = std::ssize(job.sources);
  if (std::min(count, job.length) * job.size < 16) return false;
  return with_lane_type(job.size, [&]<class T>(T) HWY_ATTR {
    if (job.stream && job.writes_whole_lines()) {
      transpose_with<kCacheLine / kVectorBytes, true>(Tag<T>(), job);
    } else if (count >= kLanes<T>) {
      transpose_with<1, false>(Tag<T>(), job);
    } else {
      transpose_with<1, false>(hn::Full128<T>(), job);
    }
    return true;
  });
}
