// Writing elements that have gaps between them, several with one masked store. The gaps may be
// another thread's, so this needs stores that leave them alone, which only AVX-512 has.

#if HWY_TARGET == HWY_AVX3

using Mask = hn::Mask<Tag<uint8_t>>;
using WordOrder = decltype(hn::SetTableIndices(Tag<uint32_t>(), static_cast<int32_t*>(nullptr)));

// A part of a row, or several whole rows, that fits one vector on each side. Steps are not
// negative.
class Window {
 public:
  explicit Window(const Patch& patch) : size_(patch.size), row_(patch.inner), rows_(patch.outer) {
    row_.extent = fitting(row_, {size_, size_});
    const Offsets row_span = span_of(1, row_.extent);
    const bool takes_rows =
        row_.extent == patch.inner.extent && rows_.src_step >= 0 && rows_.dst_step >= row_span.dst;
    rows_.extent = takes_rows ? fitting(rows_, row_span) : 1;
  }

  int64_t rows() const { return rows_.extent; }
  int64_t columns() const { return row_.extent; }

  // Bytes cannot cross between the 16-byte blocks of a vector. So each block first takes four
  // adjacent words of the source, and then its bytes from those. False if a block needs more.
  bool try_plan() {
    const Tag<uint8_t> d;
    const Tag<uint32_t> words;
    const Bytes places = with_size(size_, [&]<class T>(T) HWY_ATTR { return places_of<T>(); });
    Bytes lowest = hn::Min(places, hn::CombineShiftRightBytes<8>(d, places, places));
    lowest = hn::Min(lowest, hn::CombineShiftRightBytes<4>(d, lowest, lowest));
    lowest = hn::Min(lowest, hn::CombineShiftRightBytes<2>(d, lowest, lowest));
    lowest = hn::Min(lowest, hn::CombineShiftRightBytes<1>(d, lowest, lowest));
    const auto in_block = hn::And(hn::Iota(words, 0), hn::Set(words, 3));
    words_ = hn::And(hn::Add(hn::ShiftRight<2>(hn::BitCast(words, lowest)), in_block),
                     hn::Set(words, 15));
    bytes_ = hn::Sub(places, hn::AndNot(hn::Set(d, 3), lowest));
    written_ = hn::Ne(places, hn::Set(d, kUnwritten));
    return hn::AllFalse(d, hn::And(written_, hn::Gt(bytes_, hn::Set(d, 15))));
  }

  // These two are for its first rows, or the first columns of its only row.
  HWY_INLINE Mask read(int64_t rows, int64_t columns) const {
    return hn::FirstN(Tag<uint8_t>(), static_cast<size_t>(span_of(rows, columns).src));
  }
  HWY_INLINE Mask written(int64_t rows, int64_t columns) const {
    return hn::And(hn::FirstN(Tag<uint8_t>(), static_cast<size_t>(span_of(rows, columns).dst)),
                   written_);
  }

  HWY_INLINE WordOrder words() const { return hn::IndicesFromVec(Tag<uint32_t>(), words_); }
  HWY_INLINE Bytes bytes() const { return bytes_; }

 private:
  static constexpr uint8_t kUnwritten = 0xFF;

  // The turns of `loop` that fit, if each spans this much.
  static int64_t fitting(const Loop& loop, Offsets span) {
    const auto turns = [&](int64_t step, int64_t room) {
      return step * (loop.extent - 1) <= room ? loop.extent : room / step + 1;
    };
    return std::min(turns(loop.dst_step, kVectorBytes - span.dst),
                    turns(loop.src_step, kVectorBytes - span.src));
  }

  Offsets span_of(int64_t rows, int64_t columns) const {
    return rows_.times(rows - 1) + row_.times(columns - 1) + Offsets{size_, size_};
  }

  // Where each byte of the destination is in the source.
  template <class T>
  HWY_INLINE Bytes places_of() const {
    const Tag<uint8_t> d;
    HWY_ALIGN std::byte in_order[kVectorBytes];
    HWY_ALIGN std::byte places[kVectorBytes];
    store_vector(hn::Iota(d, 0), in_order);
    store_vector(hn::Set(d, kUnwritten), places);
    for (int64_t row = 0; row < rows(); ++row) {
      for (int64_t i = 0; i < columns(); ++i) {
        const Offsets at = rows_.times(row) + row_.times(i);
        store(load<T>(in_order + at.src), places + at.dst);
      }
    }
    return load_vector(d, places);
  }

  Bytes bytes_;
  Words words_;
  Mask written_;
  int64_t size_;
  Loop row_;
  Loop rows_;
};

HWY_INLINE Bytes load_spread(const std::byte* from, Mask read, WordOrder words, Bytes bytes) {
  const Tag<uint8_t> d;
  const Bytes source = hn::MaskedLoad(read, d, reinterpret_cast<const uint8_t*>(from));
  const auto blocks = hn::TableLookupLanes(hn::BitCast(Tag<uint32_t>(), source), words);
  return hn::TableLookupBytes(hn::BitCast(d, blocks), bytes);
}

HWY_INLINE void store_masked(Bytes vector, Mask written, std::byte* to) {
  hn::BlendedStore(vector, written, Tag<uint8_t>(), reinterpret_cast<uint8_t*>(to));
}

// For a window of whole rows.
void spread_short_rows(const Patch& patch, const Window& window) {
  const WordOrder words = window.words();
  const Bytes bytes = window.bytes();
  const Mask read = window.read(window.rows(), window.columns());
  const Mask written = window.written(window.rows(), window.columns());
  const Offsets step = patch.outer.times(window.rows());
  Patch groups = patch;
  groups.outer = {patch.outer.extent / window.rows(), step.dst, step.src};
  const Offsets row = patch.inner.times(patch.inner.extent - 1) + Offsets{patch.size, patch.size};
  RowWalk(groups, row.dst, row.src).run([&](std::byte* dst, const std::byte* src) HWY_ATTR {
    store_masked(load_spread(src, read, words, bytes), written, dst);
  });
  if (const int64_t left = patch.outer.extent % window.rows(); left > 0) {
    const Patch rest = patch.after(&Patch::outer, patch.outer.extent - left);
    store_masked(load_spread(rest.src, window.read(left, window.columns()), words, bytes),
                 window.written(left, window.columns()), rest.dst);
  }
}

// `kFills` if a row repeats one element.
template <bool kFills>
void spread_long_rows(const Patch& patch, const Window& window) {
  const WordOrder words = window.words();
  const Bytes bytes = window.bytes();
  const int64_t before_last = (patch.inner.extent - 1) / window.columns();
  const int64_t left = patch.inner.extent - before_last * window.columns();
  const Mask read = window.read(1, window.columns());
  const Mask written = window.written(1, window.columns());
  const Mask read_last = window.read(1, left);
  const Mask written_last = window.written(1, left);
  const Offsets step = patch.inner.times(window.columns());
  const Offsets row = patch.inner.times(patch.inner.extent);
  const bool prefetching = row.dst > kPrefetchedBytes;
  RowWalk(patch, row.dst, row.src).run([&](std::byte* dst, const std::byte* src) HWY_ATTR {
    const Bytes last = load_spread(src + before_last * step.src, read_last, words, bytes);
    for (int64_t i = 0; i < before_last; ++i, dst += step.dst, src += step.src) {
      if (prefetching) prefetch<1>(dst, kPrefetchedBytes);
      store_masked(kFills ? last : load_spread(src, read, words, bytes), written, dst);
    }
    store_masked(last, written_last, dst);
  });
}

void spread_rows(const Patch& patch) {
  // Below these, a store for each element is as fast.
  constexpr int64_t kFewestInAStore = 3;
  constexpr int64_t kWorthTheSetUp = 128;
  if (patch.inner.extent * patch.outer.extent >= kWorthTheSetUp && patch.inner.src_step >= 0 &&
      patch.inner.dst_step > patch.size) {
    Window window(patch);
    const int64_t stores_in_a_row = (patch.inner.extent - 1) / window.columns() + 1;
    if (window.rows() * patch.inner.extent >= kFewestInAStore * stores_in_a_row &&
        window.try_plan()) {
      if (window.columns() == patch.inner.extent) return spread_short_rows(patch, window);
      return patch.inner.src_step == 0 ? spread_long_rows<true>(patch, window)
                                       : spread_long_rows<false>(patch, window);
    }
  }
  portable::copy_strided(patch);
}

#else

void spread_rows(const Patch& patch) { portable::copy_strided(patch); }

#endif
