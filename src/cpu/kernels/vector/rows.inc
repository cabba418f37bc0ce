// Writing a row from whole vectors: aligned in the middle, and streamed if asked.

template <class T>
using Tag = hn::ScalableTag<T>;

using Bytes = hn::Vec<Tag<uint8_t>>;

template <class T>
constexpr int64_t kLanes = static_cast<int64_t>(hn::MaxLanes(Tag<T>()));
constexpr int64_t kVectorBytes = kLanes<uint8_t>;

// A row shorter than this has too few whole cache lines for streaming to pay.
constexpr int64_t kMinStreamedBytes = 4 * kCacheLine;

// Every access goes through bytes, which need no alignment and may alias anything.
template <class D>
HWY_INLINE hn::Vec<D> load_vector(D d, const std::byte* from) {
  return hn::BitCast(
      d, hn::LoadU(hn::Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
}

template <class V>
HWY_INLINE void store_vector(V vector, std::byte* to) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d;
  hn::StoreU(hn::BitCast(d, vector), d, reinterpret_cast<uint8_t*>(to));
}

// `to` is aligned to the vector.
template <class V>
HWY_INLINE void stream_vector(V vector, std::byte* to) {
  const Tag<uint8_t> d;
  hn::Stream(hn::BitCast(d, vector), d, reinterpret_cast<uint8_t*>(to));
}

void finish_streaming() { hwy::FlushStream(); }

// Bytes from `address` up to the next multiple of `alignment`.
HWY_INLINE int64_t gap_to(const std::byte* address, int64_t alignment) {
  return static_cast<int64_t>(-reinterpret_cast<uintptr_t>(address) %
                              static_cast<uintptr_t>(alignment));
}

// Highway's interleaved accesses are typed, and an element made of narrower ones may be misaligned.
template <class T>
HWY_INLINE bool is_aligned(const std::byte* address, int64_t step = 0) {
  return gap_to(address, sizeof(T)) == 0 && step % int64_t{sizeof(T)} == 0;
}

// Writes elements `begin` to `end` of a row and no others, with ordinary stores.
template <class T, class VectorAt>
HWY_INLINE void write_part(std::byte* dst, int64_t count, int64_t begin, int64_t end,
                           VectorAt vector_at) {
  constexpr int64_t kSize = sizeof(T);
  for (int64_t i = begin; i < end; i += kLanes<T>) {
    const int64_t start = std::min(i, count - kLanes<T>);
    std::byte buffer[kVectorBytes];
    store_vector(vector_at(start), buffer);
    std::memcpy(dst + i * kSize, buffer + (i - start) * kSize,
                static_cast<size_t>(std::min(kLanes<T>, end - i) * kSize));
  }
}

// A cache line that gets both kinds of store is many times slower, so the ends are written apart.
template <class T, class VectorAt>
HWY_INLINE void stream_row(std::byte* dst, int64_t count, VectorAt vector_at) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kPerLine = kCacheLine / kSize;
  const int64_t begin = gap_to(dst, kCacheLine) / kSize;
  const int64_t end = begin + (count - begin) / kPerLine * kPerLine;
  write_part<T>(dst, count, 0, begin, vector_at);
  for (int64_t line = begin; line < end; line += kPerLine) {
    for (int64_t i = 0; i < kPerLine; i += kLanes<T>) {
      stream_vector(vector_at(line + i), dst + (line + i) * kSize);
    }
  }
  write_part<T>(dst, count, end, count, vector_at);
}

// Writes `count` elements, at least one vector's worth. `vector_at(i)` gives those from i on. It
// may read the row itself, because both ends are computed before anything is stored.
template <class T, class VectorAt>
HWY_INLINE void write_row(std::byte* dst, int64_t count, bool stream, VectorAt vector_at) {
  constexpr int64_t kSize = sizeof(T);
  const int64_t gap = gap_to(dst, kVectorBytes);
  if (stream && count * kSize >= kMinStreamedBytes && gap % kSize == 0) {
    stream_row<T>(dst, count, vector_at);
    return;
  }
  const int64_t last = count - kLanes<T>;
  const auto head = vector_at(0);
  const auto tail = vector_at(last);
  HWY_UNROLL(2)
  for (int64_t i = gap >= kSize ? gap / kSize : kLanes<T>; i < last; i += kLanes<T>) {
    store_vector(vector_at(i), dst + i * kSize);
  }
  store_vector(head, dst);
  store_vector(tail, dst + last * kSize);
}

// Returns what `visit` does for a zero of the lane type with this size, or false if there is none.
template <class Visit>
HWY_INLINE bool with_lane_type(int64_t size, Visit visit) {
  if (size == 1) return visit(uint8_t{});
  if (size == 2) return visit(uint16_t{});
  if (size == 4) return visit(uint32_t{});
  return size == 8 && visit(uint64_t{});
}
