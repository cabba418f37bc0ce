// Copying and filling rows that have no gaps.

// From here on the C library is as fast in the caches, and knows each processor's best way.
constexpr int64_t kLibraryBytes = 8192;
// The same for copying rows that need no prefetching, where its way is quick to start.
constexpr int64_t kNearLibraryBytes = 1024;

// Copies the first `head` bytes and the last 32, which may overlap.
HWY_INLINE void copy_head_and_tail(std::byte* to, const std::byte* from, int64_t head,
                                   int64_t bytes) {
  constexpr int64_t kTail = 32;
  constexpr int64_t kStep = std::min(kVectorBytes, kTail);
  const hn::FixedTag<uint8_t, kStep> d;
  HWY_UNROLL(4)
  for (int64_t at = 0; at < head; at += kStep) store_vector(load_vector(d, from + at), to + at);
  for (int64_t at = -kTail; at < 0; at += kStep)
    store_vector(load_vector(d, from + bytes + at), to + bytes + at);
}

// Calls `walk` with a function that copies exactly `bytes`, to its first address from its second.
template <class Walk>
HWY_INLINE void with_copier(int64_t bytes, bool stream, Walk walk) {
  const auto by_ends = [&]<class T>(T) HWY_ATTR {
    walk([bytes](std::byte* to, const std::byte* from) HWY_ATTR { copy_ends<T>(to, from, bytes); });
  };
  const auto by_head = [&](auto head) HWY_ATTR {
    walk([head, bytes](std::byte* to, const std::byte* from)
             HWY_ATTR { copy_head_and_tail(to, from, head, bytes); });
  };
  if (bytes < 2) return by_ends(uint8_t{});
  if (bytes < 4) return by_ends(uint16_t{});
  if (bytes < 8) return by_ends(uint32_t{});
  if (bytes < 16) return by_ends(uint64_t{});
  if (bytes <= 32) return by_ends(Bits128{});
  if (bytes <= 64) return by_head(std::integral_constant<int64_t, 32>());
  if (bytes <= 96) return by_head(std::integral_constant<int64_t, 64>());
  if (bytes <= 128) return by_head(std::integral_constant<int64_t, 96>());
  // With no prefetching to do, aligning the stores gains less than it costs.
  if (!stream && machine().near_last_cache) return by_head(bytes - 32);
  walk([bytes, stream](std::byte* to, const std::byte* from) HWY_ATTR {
    write_row<uint8_t, 1>(to, from, bytes, stream, [](const std::byte* at) HWY_ATTR {
      return load_vector(Tag<uint8_t>(), at);
    });
  });
}

// Not inlined: in one function for all lengths, the compiler keeps each loop's steps on the stack.
template <class Copy>
HWY_NOINLINE void copy_each_row(const Patch& patch, int64_t bytes, Copy copy) {
  RowWalk(patch, bytes, bytes).run(copy);
}

// For aligned rows of whole vectors of kBytes.
template <int64_t kBytes>
HWY_NOINLINE void stream_short_rows(const Patch& patch, int64_t bytes) {
  RowWalk(patch, 0, bytes).run([bytes](std::byte* to, const std::byte* from) HWY_ATTR {
    const hn::FixedTag<uint8_t, kBytes> d;
    for (int64_t at = 0; at < bytes; at += kBytes)
      stream_vector(load_vector(d, from + at), to + at);
  });
}

// Short rows can be streamed if they make whole lines, alone or with their neighbours. False, with
// nothing written, for others.
bool try_stream_short_rows(const Patch& patch, int64_t bytes) {
  constexpr int64_t kBlock = 16;
  const int64_t pitch = patch.outer.dst_step;
  if (bytes > kPrefetchedBytes) return false;
  if (writes_whole_lines(patch.dst, pitch, bytes)) {
    stream_short_rows<kVectorBytes>(patch, bytes);
    return true;
  }
  const bool is_long_run = pitch == bytes && bytes * patch.outer.extent >= kWorthRaggedEnds;
  if (!is_long_run || bytes % kBlock != 0 || gap_to(patch.dst, kBlock) != 0) return false;
  stream_short_rows<kBlock>(patch, bytes);
  return true;
}

void copy_rows(const Patch& patch) {
  const int64_t bytes = patch.inner.extent * patch.size;
  if (patch.stream && try_stream_short_rows(patch, bytes)) return;
  const bool library_is_quick = !patch.distant && !machine().slow_string_moves;
  if (bytes >= (library_is_quick ? kNearLibraryBytes : kLibraryBytes) && !patch.stream)
    return portable::copy_rows(patch);
  with_copier(bytes, patch.stream, [&](auto copy) HWY_ATTR { copy_each_row(patch, bytes, copy); });
}

// A weave of pieces of any size. The result is written in order.
void weave_pieces(const Weave& given) {
  const Weave job = given;
  const int64_t source_ahead = std::max(4 * kCacheLine, job.size);
  with_copier(job.size, false, [&](auto copy) HWY_ATTR {
    for (int64_t i = 0; i < job.length; ++i) {
      std::byte* to = job.dst + i * job.pitch;
      for (const std::byte* source : job.sources) {
        const std::byte* from = source + i * job.size;
        for (int64_t at = 0; job.size >= kCacheLine / 2 && at < job.size; at += kCacheLine) {
          prefetch<1>(from, source_ahead + at);
          prefetch<1>(to, kPrefetchedBytes + at);
        }
        copy(to, from);
        to += job.size;
      }
    }
  });
}

template <class T>
void fill_rows_of(const Patch patch) {
  const int64_t count = patch.inner.extent;
  RowWalk(patch, count * patch.size, 0).run([&](std::byte* dst, const std::byte* src) HWY_ATTR {
    write_row<T, 0>(dst, src, count, patch.stream,
                    [value = load<T>(src)](const std::byte*)
                        HWY_ATTR { return hn::Set(Tag<T>(), value); });
  });
}

// For rows of kBlock to kLongest bytes, which aligning would slow down. False, with nothing
// written, for elements that are no lanes.
template <int64_t kBlock, int64_t kLongest>
bool fill_short_rows(const Patch& patch) {
  const int64_t last = patch.inner.extent * patch.size - kBlock;
  return with_lane_type(patch.size, [&]<class T>(T) HWY_ATTR {
    RowWalk(patch, last + kBlock, 0).run([last](std::byte* dst, const std::byte* src) HWY_ATTR {
      const auto block = hn::Set(hn::FixedTag<T, kBlock / sizeof(T)>(), load<T>(src));
      HWY_UNROLL(8)
      for (int64_t at = 0; at < kLongest - kBlock; at += kBlock) {
        if (at >= last) break;
        store_vector(block, dst + at);
      }
      store_vector(block, dst + last);
    });
    return true;
  });
}

void fill_rows(const Patch& patch) {
  constexpr int64_t kShortRowBytes = 3 * kCacheLine;
  const int64_t bytes = patch.inner.extent * patch.size;
  if (bytes < kVectorBytes) {
    if (bytes < 16 || !fill_short_rows<16, kVectorBytes>(patch)) portable::copy_strided(patch);
    return;
  }
  if (bytes <= kShortRowBytes && fill_short_rows<kVectorBytes, kShortRowBytes>(patch)) return;
  switch (patch.size) {
    case 1:
      return bytes >= kLibraryBytes && !patch.stream ? portable::fill_rows(patch)
                                                     : fill_rows_of<uint8_t>(patch);
    case 2:
      return fill_rows_of<uint16_t>(patch);
    case 4:
      return fill_rows_of<uint32_t>(patch);
    case 8:
      return fill_rows_of<uint64_t>(patch);
    default:
      return portable::fill_rows(patch);
  }
}
