// Writing a row from whole vectors: aligned in the middle, and streamed if asked.

template <class T>
using Tag = hn::ScalableTag<T>;

using Bytes = hn::Vec<Tag<uint8_t>>;

template <class T>
constexpr int64_t kLanes = static_cast<int64_t>(hn::MaxLanes(Tag<T>()));
constexpr int64_t kVectorBytes = kLanes<uint8_t>;

// One unsigned T for each lane, widened or cut to it.
template <class Lane, class T>
HWY_INLINE hn::Vec<Tag<Lane>> load_as_lanes(const std::byte* from) {
  const Tag<Lane> d;
  if constexpr (sizeof(T) > sizeof(Lane)) {
    return hn::ConcatEven(d, load_vector(d, from + kVectorBytes), load_vector(d, from));
  } else if constexpr (sizeof(T) == sizeof(Lane)) {
    return load_vector(d, from);
  } else if constexpr (sizeof(T) == 4 || sizeof(Lane) == 4) {
    return hn::PromoteTo(d, load_vector(hn::Rebind<T, Tag<Lane>>(), from));
  } else {
    return hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<uint32_t, Tag<Lane>>(),
                                          load_vector(hn::Rebind<T, Tag<Lane>>(), from)));
  }
}

template <class V>
HWY_INLINE void store_vector(V vector, std::byte* to) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d;
  hn::StoreU(hn::BitCast(d, vector), d, reinterpret_cast<uint8_t*>(to));
}

// `to` is aligned to the vector.
template <class V>
HWY_INLINE void stream_vector(V vector, std::byte* to) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d;
  hn::Stream(hn::BitCast(d, vector), d, reinterpret_cast<uint8_t*>(to));
}

// A vector that was computed in two parts. Storing both takes less than joining them.
struct Halves {
  using Part = hn::Half<Tag<uint8_t>>;
  hn::Vec<Part> low, high;
};

HWY_INLINE void store_vector(Halves halves, std::byte* to) {
  store_vector(halves.low, to);
  store_vector(halves.high, to + kVectorBytes / 2);
}

HWY_INLINE void stream_vector(Halves halves, std::byte* to) {
  stream_vector(hn::Combine(Tag<uint8_t>(), halves.high, halves.low), to);
}

void finish_streaming() { hwy::FlushStream(); }

// Highway's interleaved accesses are typed, and an element made of narrower ones may be misaligned.
template <class T>
HWY_INLINE bool is_aligned(const std::byte* address, int64_t step = 0) {
  return gap_to(address, sizeof(T)) == 0 && step % int64_t{sizeof(T)} == 0;
}

// Streaming a part of a line, or writing that part apart, is slow. A run of this many bytes can
// afford it at both ends.
constexpr int64_t kWorthRaggedEnds = 1024;

// A core draws more from memory along several streams than along one, so a long row is streamed in
// this many parts at once.
constexpr int64_t kParts = 4;

// The bytes in each, or 0 for a short row. Parts start at different places in their pages, or the
// processor would take the loads of one to depend on the stores of another.
HWY_INLINE int64_t length_of_parts(int64_t bytes) {
  constexpr int64_t kStagger = kPage / kParts;
  const int64_t pages = (bytes / kParts - kStagger) / kPage;
  return pages > 0 ? pages * kPage + kStagger : 0;
}

// Writes the positions from `begin` to `end` of a row of `count`, and no others, since a line must
// not get both kinds of store. `make(i, buffer)` stores kAtOnce of them, from position i on.
template <int64_t kAtOnce, int64_t kSize, class Make>
HWY_INLINE void store_exactly(std::byte* row, int64_t begin, int64_t end, int64_t count,
                              Make make) {
  for (int64_t i = begin; i < end; i += kAtOnce) {
    const int64_t start = std::min(i, count - kAtOnce);
    HWY_ALIGN std::byte buffer[kAtOnce * kSize];
    make(start, buffer);
    std::memcpy(row + i * kSize, buffer + (i - start) * kSize,
                static_cast<size_t>(std::min(kAtOnce, end - i) * kSize));
  }
}

// Writes a row of T from a source that moves kStep bytes an element. `vector_at(from)` gives the
// vector of elements that starts with the one at `from`.
template <class T, int64_t kStep, class VectorAt>
class RowWriter {
 public:
  HWY_INLINE RowWriter(std::byte* dst, const std::byte* src, int64_t count, VectorAt vector_at)
      : dst_(dst), src_(src), count_(count), vector_at_(vector_at) {}

  // Vectors that overlap are computed before either is stored, so the source may be the row itself.
  // Stores go upwards, as the processor's own prefetching expects.
  HWY_INLINE void store() const {
    const int64_t last = count_ - kLanes<T>;
    const int64_t gap = gap_to(dst_, kVectorBytes) / kSize;
    int64_t i = std::min(gap > 0 ? gap : kLanes<T>, last);
    const auto head = vector(0);
    const auto second = vector(i);
    const auto tail = vector(last);
    store_vector(head, dst_);
    store_vector(second, dst_ + i * kSize);
    i += kLanes<T>;
    for (; i + (kGroup - 1) * kLanes<T> < last; i += kGroup * kLanes<T>) store_group(i);
    HWY_UNROLL(4)
    for (int64_t k = 1; k < kGroup; ++k, i += kLanes<T>) {
      if (i >= last) break;
      store_vector(vector(i), dst_ + i * kSize);
    }
    store_vector(tail, dst_ + last * kSize);
  }

  // A cache line that gets both kinds of store is many times slower, so the ends are written apart.
  HWY_INLINE void stream() const {
    const int64_t begin = gap_to(dst_, kCacheLine) / kSize;
    const int64_t end = begin + (count_ - begin) / kPerLine * kPerLine;
    store_only(0, begin);
    const int64_t part = kStep != 0 ? length_of_parts((end - begin) * kSize) / kSize : 0;
    for (int64_t i = begin; i < begin + part; i += kPerLine) {
      for (int64_t k = 0; k < kParts; ++k) stream_line(i + k * part);
    }
    for (int64_t i = begin + kParts * part; i < end; i += kPerLine) stream_line(i);
    store_only(end, count_);
  }

 private:
  static constexpr int64_t kSize = sizeof(T);
  static constexpr int64_t kPerLine = kCacheLine / kSize;
  static constexpr int64_t kGroup = 4;
  static constexpr int64_t kSourceStep = kStep < 0 ? -kStep : kStep;
  static constexpr int64_t kAhead = kPrefetchedBytes / std::max(kSize, kSourceStep);

  // Loads go first, so that none waits to learn whether a store affects it.
  HWY_INLINE void store_group(int64_t i) const {
    const decltype(vector(i)) group[kGroup] = {
        vector(i), vector(i + kLanes<T>), vector(i + 2 * kLanes<T>), vector(i + 3 * kLanes<T>)};
    HWY_UNROLL(4)
    for (int64_t k = 0; k < kGroup; ++k)
      store_vector(group[k], dst_ + i * kSize + k * kVectorBytes);
  }

  HWY_INLINE void stream_line(int64_t i) const {
    for (int64_t at = 0; at < kPerLine * kSourceStep; at += kCacheLine)
      prefetch<2>(src_, (i + kAhead) * kStep + at);
    for (int64_t k = 0; k < kPerLine; k += kLanes<T>)
      stream_vector(vector(i + k), dst_ + (i + k) * kSize);
  }

  HWY_INLINE auto vector(int64_t i) const { return vector_at_(src_ + i * kStep); }

  HWY_INLINE void store_only(int64_t begin, int64_t end) const {
    store_exactly<kLanes<T>, kSize>(dst_, begin, end, count_,
                                    [&](int64_t i, std::byte* buffer)
                                        HWY_ATTR { store_vector(vector(i), buffer); });
  }

  std::byte* dst_;
  const std::byte* src_;
  int64_t count_;
  VectorAt vector_at_;
};

// Not inlined, which keeps the loops over short rows small.
template <class Writer>
HWY_NOINLINE void stream_row(const Writer writer) {
  writer.stream();
}

// `count` is at least one vector's worth.
template <class T, int64_t kStep, class VectorAt>
HWY_INLINE void write_row(std::byte* dst, const std::byte* src, int64_t count, bool stream,
                          VectorAt vector_at) {
  const RowWriter<T, kStep, VectorAt> writer(dst, src, count, vector_at);
  const bool streams =
      stream && count * int64_t{sizeof(T)} >= kMinStreamedBytes && is_aligned<T>(dst);
  streams ? stream_row(writer) : writer.store();
}

// Calls `visit(dst, src)` for each row, which reads `src_bytes` upwards. Each is a new stream that
// the processor is slow to notice, so if the data comes from memory a later one is prefetched.
template <class Visit>
HWY_INLINE void for_each_row(const Patch patch, int64_t src_bytes, Visit visit) {
  const auto [rows, dst_step, src_step] = patch.outer;
  const int64_t prefetched = patch.stream ? std::min(src_bytes, kPrefetchedBytes) : 0;
  const int64_t ahead = prefetched > 0 ? kPrefetchedBytes / std::max(prefetched, kCacheLine) : 0;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t at = 0; at < prefetched; at += kCacheLine)
      prefetch<1>(patch.src, (row + ahead) * src_step + at);
    visit(patch.dst + row * dst_step, patch.src + row * src_step);
  }
}

// Returns what `visit` does for a zero of the lane type with this size, or false if there is none.
template <class Visit>
HWY_INLINE bool with_lane_type(int64_t size, Visit visit) {
  if (size == 1) return visit(uint8_t{});
  if (size == 2) return visit(uint16_t{});
  if (size == 4) return visit(uint32_t{});
  return size == 8 && visit(uint64_t{});
}
