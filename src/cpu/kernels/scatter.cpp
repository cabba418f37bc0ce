#include "cpu/kernels/scatter.h"

#include <algorithm>

#include "cpu/kernels/arithmetic.h"

namespace openaclnn::cpu {
namespace {

// Updates between a prefetch and its store: enough to keep every miss buffer of a core busy.
constexpr int64_t kLookAhead = 32;

// Negative indices come out too large.
template <class Index>
uint64_t position_at(const std::byte* indices, int64_t i) {
  return static_cast<uint64_t>(int64_t{load<Index>(indices, i)});
}

template <class T, bool kAccumulate, class Index, bool kPrefetch>
bool scatter(std::byte* target, int64_t limit, const Updates& job) {
  const Updates updates = job;  // A copy, which stores to the target cannot alias.
  const auto apply = [&](int64_t i) {
    const uint64_t position = position_at<Index>(updates.indices, i);
    if (position >= static_cast<uint64_t>(limit)) [[unlikely]]
      return false;
    std::byte* element = target + position * sizeof(T);
    T value = load<T>(updates.values, i);
    if constexpr (kAccumulate) value = add(load<T>(element), value);
    store(value, element);
    return true;
  };
  const auto prefetch = [&](int64_t i) {
    const uintptr_t address =
        reinterpret_cast<uintptr_t>(target) + position_at<Index>(updates.indices, i) * sizeof(T);
    __builtin_prefetch(reinterpret_cast<const void*>(address), 1, 2);
  };

  int64_t i = 0;
  if constexpr (kPrefetch) {
    for (int64_t k = 0; k < std::min(kLookAhead, updates.count); ++k) prefetch(k);
    for (; i + kLookAhead < updates.count; ++i) {
      prefetch(i + kLookAhead);
      if (!apply(i)) return false;
    }
  } else {
    for (; i + 4 <= updates.count; i += 4) {
      if (!apply(i) || !apply(i + 1) || !apply(i + 2) || !apply(i + 3)) return false;
    }
  }
  for (; i < updates.count; ++i) {
    if (!apply(i)) return false;
  }
  return true;
}

template <class T, bool kAccumulate>
ScatterKernel variant(int64_t index_size, bool prefetch) {
  if (index_size == 8) {
    return prefetch ? scatter<T, kAccumulate, int64_t, true>
                    : scatter<T, kAccumulate, int64_t, false>;
  }
  return prefetch ? scatter<T, kAccumulate, int32_t, true>
                  : scatter<T, kAccumulate, int32_t, false>;
}

// Random indices would mispredict a branch half the time, so each update is written and the
// count decides whether it stays.
template <class T, class Index>
int64_t select(const Updates updates, uint64_t begin, uint64_t length, std::byte* indices,
               std::byte* values) {
  int64_t kept = 0;
  for (int64_t i = 0; i < updates.count; ++i) {
    const uint64_t position = position_at<Index>(updates.indices, i);
    store(position, indices, kept);
    store(load<T>(updates.values, i), values, kept);
    kept += position - begin < length;
  }
  return kept;
}

}  // namespace

ScatterKernel find_scatter(DType dtype, bool accumulate, int64_t index_size, bool prefetch) {
  if (accumulate) {
    return with_type(dtype,
                     [&]<class T>(T) { return variant<Wrapping<T>, true>(index_size, prefetch); });
  }
  return with_size(size_of(dtype),
                   [&]<class T>(T) { return variant<T, false>(index_size, prefetch); });
}

Updates select_updates(const Updates& updates, int64_t value_size, int64_t begin, int64_t end,
                       std::byte* indices, std::byte* values) {
  const auto kernel = with_size(value_size, [&]<class T>(T) {
    return updates.index_size == 8 ? select<T, int64_t> : select<T, int32_t>;
  });
  const int64_t kept = kernel(updates, static_cast<uint64_t>(begin),
                              static_cast<uint64_t>(end - begin), indices, values);
  return {indices, sizeof(int64_t), values, kept};
}

}  // namespace openaclnn::cpu
