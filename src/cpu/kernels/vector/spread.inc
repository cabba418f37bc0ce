// Writing narrow elements that have gaps between them, several with one masked store. The gaps may
// be another thread's, so this needs stores that leave them alone, which only AVX-512 has.

#if HWY_TARGET == HWY_AVX3

// Each store takes `together` elements from 16 bytes of the source, or one element that often.
template <class T>
void spread_rows_of(const Patch patch, int64_t together) {
  const Tag<uint8_t> d;
  const auto [count, dst_step, src_step] = patch.inner;
  HWY_ALIGN uint8_t order[kVectorBytes];
  std::ranges::fill(order, 0xFF);
  for (int64_t i = 0; i < together; ++i) {
    for (int64_t part = 0; part < int64_t{sizeof(T)}; ++part)
      order[i * dst_step + part] = static_cast<uint8_t>(i * src_step + part);
  }
  const auto indices = hn::Load(d, order);
  const auto written = hn::Ne(indices, hn::Set(d, 0xFF));

  // The last store moves back to overlap the one before. It must not read past the row.
  const int64_t last = count - (src_step != 0 ? kSquare<T> : together);
  RowWalk(patch, count * dst_step, count * src_step)
      .run([&](std::byte* dst, const std::byte* src) HWY_ATTR {
        const auto spread = [&](int64_t i) HWY_ATTR {
          const auto block =
              src_step != 0
                  ? hn::LoadDup128(d, reinterpret_cast<const uint8_t*>(src + i * src_step))
                  : hn::BitCast(d, hn::Set(Tag<T>(), load<T>(src)));
          hn::BlendedStore(hn::TableLookupBytes(block, indices), written, d,
                           reinterpret_cast<uint8_t*>(dst + i * dst_step));
        };
        for (int64_t i = 0; i < last; i += together) {
          prefetch<1>(dst, i * dst_step + kPrefetchedBytes);
          spread(i);
        }
        spread(last);
        for (int64_t i = last + together; i < count; ++i)
          store(load<T>(src + i * src_step), dst + i * dst_step);
      });
}

void spread_rows(const Patch& patch) {
  // Below these, a store for each element is as fast.
  constexpr int64_t kFewestTogether = 4;
  constexpr int64_t kWorthTheSetUp = 128;
  const auto [count, dst_step, src_step] = patch.inner;
  const bool spread = (src_step == 0 || src_step == patch.size) && dst_step > patch.size &&
                      count >= 32 && count * patch.outer.extent >= kWorthTheSetUp &&
                      with_lane_type(patch.size, [&]<class T>(T) HWY_ATTR {
                        const int64_t fitting =
                            (kVectorBytes - patch.size) / patch.inner.dst_step + 1;
                        const int64_t together =
                            patch.inner.src_step != 0 ? std::min(fitting, kSquare<T>) : fitting;
                        if (together < kFewestTogether) return false;
                        spread_rows_of<T>(patch, together);
                        return true;
                      });
  if (!spread) portable::copy_strided(patch);
}

#else

void spread_rows(const Patch& patch) { portable::copy_strided(patch); }

#endif
