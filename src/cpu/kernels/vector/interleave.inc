// Weaving 2, 3 or 4 sources into adjacent groups: planes into pixels, or parts into complex
// numbers.

template <class T, size_t kCount>
HWY_INLINE void interleave_vectors(const std::array<const std::byte*, kCount>& sources,
                                   int64_t position, std::byte* to) {
  const Tag<T> d;
  const auto from = [&](size_t k) HWY_ATTR {
    return load_vector(d, sources[k] + position * int64_t{sizeof(T)});
  };
  auto* typed = reinterpret_cast<T*>(to);
  if constexpr (kCount == 2) hn::StoreInterleaved2(from(0), from(1), d, typed);
  if constexpr (kCount == 3) hn::StoreInterleaved3(from(0), from(1), from(2), d, typed);
  if constexpr (kCount == 4) hn::StoreInterleaved4(from(0), from(1), from(2), from(3), d, typed);
}

// The first of the groups from `dst` on that starts a cache line, or -1 if none does.
template <int64_t kPitch>
HWY_INLINE int64_t first_on_a_line(const std::byte* dst) {
  for (int64_t gap = gap_to(dst, kCacheLine); gap < 3 * kCacheLine; gap += kCacheLine) {
    if (gap % kPitch == 0) return gap / kPitch;
  }
  return -1;
}

template <class T, size_t kCount>
void interleave_as(const Weave& job) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kPitch = sizeof(T) * kCount;
  constexpr int64_t kPerLine = kCacheLine / sizeof(T);
  std::array<const std::byte*, kCount> sources;
  std::copy_n(job.sources.begin(), kCount, sources.begin());
  std::byte* const dst = job.dst;
  const int64_t length = job.length;
  const int64_t bytes = length * kPitch;
  const bool stream = job.stream && (bytes > kWorthRaggedEnds || writes_whole_lines(dst, 0, bytes));

  // Aligning the stores of a short row costs more than it gains.
  if (!stream && bytes <= kPage) {
    for (int64_t i = 0; i < length; i += kLanes<T>) {
      const int64_t start = std::min(i, length - kLanes<T>);
      interleave_vectors<T>(sources, start, dst + start * kPitch);
    }
    return;
  }

  const auto write_only = [&](int64_t begin, int64_t end) HWY_ATTR {
    store_exactly<kLanes<T>, kPitch>(dst, begin, end, length,
                                     [&](int64_t i, std::byte* groups)
                                         HWY_ATTR { interleave_vectors<T>(sources, i, groups); });
  };

  const int64_t aligned = first_on_a_line<kPitch>(dst);
  int64_t i = std::clamp<int64_t>(aligned, 0, length);
  if (aligned != 0) prefetch<1>(dst, bytes - 1);
  write_only(0, i);
  for (; stream && aligned >= 0 && i + kPerLine <= length; i += kPerLine) {
    for (const std::byte* source : sources) prefetch<2>(source, i * kSize + kPrefetchedBytes);
    for (int64_t part = i; part < i + kPerLine; part += kLanes<T>) {
      HWY_ALIGN std::byte groups[kCount * kVectorBytes];
      interleave_vectors<T>(sources, part, groups);
      for (int64_t at = 0; at < int64_t{sizeof groups}; at += kVectorBytes) {
        stream_vector(load_vector(Tag<T>(), groups + at), dst + part * kPitch + at);
      }
    }
  }
  for (; i + kLanes<T> <= length; i += kLanes<T>)
    interleave_vectors<T>(sources, i, dst + i * kPitch);
  write_only(i, length);
}

template <class T>
bool interleave_as(const Weave& job) {
  if (!is_aligned<T>(job.dst) || job.length < kLanes<T>) return false;
  if (job.sources.size() == 2) interleave_as<T, 2>(job);
  if (job.sources.size() == 3) interleave_as<T, 3>(job);
  if (job.sources.size() == 4) interleave_as<T, 4>(job);
  return true;
}

// Both return false, with nothing written, for a job of another kind.

bool interleave(const Weave& job) {
  const int64_t count = std::ssize(job.sources);
  if (count < 2 || count > 4 || job.pitch != count * job.size) return false;
  return with_lane_type(job.size, [&]<class T>(T) HWY_ATTR { return interleave_as<T>(job); });
}

bool interleave(const Patch& patch) {
  std::array<const std::byte*, 4> planes;
  if (patch.inner.extent > std::ssize(planes)) return false;
  const std::span sources(planes.data(), static_cast<size_t>(patch.inner.extent));
  for (int64_t k = 0; const std::byte*& source : sources)
    source = patch.src + k++ * patch.inner.src_step;
  return interleave(Weave{patch.dst, patch.outer.dst_step, sources, patch.outer.extent, patch.size,
                          patch.stream});
}
