// Accumulating FLOAT16 for Put. One lane at a time, since the next update may hit the same element;
// the gain is in the conversions, which take plain C++ forty instructions.

bool accumulate_f16(std::byte* target, int64_t limit, const Updates& job) {
  constexpr int64_t kLookAhead = 16;
  const Updates updates = job;  // A copy, which stores to the target cannot alias.
  const hn::CappedTag<float, 1> wide;
  const hn::Rebind<hwy::float16_t, decltype(wide)> narrow;
  for (int64_t i = 0; i < updates.count; ++i) {
    prefetch<1>(target, 2 * static_cast<uint64_t>(
                                updates.indices[std::min(i + kLookAhead, updates.count - 1)]));
    const auto position = static_cast<uint64_t>(updates.indices[i]);
    if (position >= static_cast<uint64_t>(limit)) return false;
    std::byte* element = target + 2 * position;
    const auto sum = hn::Add(hn::PromoteTo(wide, load_vector(narrow, element)),
                             hn::PromoteTo(wide, load_vector(narrow, updates.values + 2 * i)));
    store_vector(hn::DemoteTo(narrow, sum), element);
  }
  return true;
}
