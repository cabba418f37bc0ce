// Transposing in registers. Shuffles are cheap within a 16-byte block, so each block of a vector
// holds a row of a square of its own.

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
