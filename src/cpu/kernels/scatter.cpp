#include "cpu/kernels/scatter.h"

#include <array>
#include <bit>
#include <type_traits>

#include "cpu/kernels/arithmetic.h"
#include "cpu/kernels/portable.h"

namespace openaclnn::cpu {
namespace {

// Many machines let no load pass a store whose address is still unknown. Loading a group of
// updates before storing any of them keeps those waits from following one another.
constexpr size_t kGroup = 8;
// Updates between a prefetch and its store: enough to keep every miss buffer of a core busy.
constexpr int64_t kLookAhead = 2 * kGroup;
// The second-level cache has more of those buffers.
constexpr int64_t kFarLookAhead = 8 * kGroup;
// With so much work a line, the processor does not read the updates far enough ahead by itself.
constexpr int64_t kReadAhead = 512;

// Negative indices come out too large.
template <class Index>
uint64_t position_at(Indices indices, int64_t i) {
  return static_cast<uint64_t>(Indices{indices.first, sizeof(Index)}[i]);
}

// The values of a group. Its positions take nearly all of x86's integer registers, and each value
// that spilled would add a store, so they are held in vector registers.
template <class T>
class GroupValues {
 public:
  [[gnu::always_inline]] explicit GroupValues(const std::byte* first) {
    constexpr size_t kWords = std::tuple_size_v<decltype(words_)>;
#pragma GCC unroll 8
    for (size_t i = 0; i < kWords; ++i) {
      Word word = load<Word>(first, static_cast<int64_t>(i));
#ifdef __x86_64__
      asm("" : "+x"(word));
#endif
      words_[i] = word;
    }
  }

  [[gnu::always_inline]] T operator[](size_t k) const {
    return std::bit_cast<std::array<T, kPerWord>>(words_[k / kPerWord])[k % kPerWord];
  }

 private:
  using Word = std::conditional_t<sizeof(T) == 16, Bits128,
                                  std::conditional_t<sizeof(T) == 4, float, double>>;
  static constexpr size_t kWordBytes = sizeof(Word);
  static constexpr size_t kPerWord = kWordBytes / sizeof(T);

  std::array<Word, kGroup / kPerWord> words_;
};

// Calls `ahead(rest)` before each group, and `visit(position, value)` in order until it returns
// false.
template <class T, class Index, class Ahead, class Visit>
[[gnu::always_inline]] inline bool for_each_update(Updates rest, Ahead ahead, Visit visit) {
  for (; rest.count >= int64_t{kGroup}; rest.count -= kGroup) {
    ahead(rest);
    prefetch<2>(rest.indices.first, kReadAhead * sizeof(Index));
    prefetch<2>(rest.values, kReadAhead * sizeof(T));
    const GroupValues<T> values(rest.values);
    std::array<uint64_t, kGroup> positions;
#pragma GCC unroll 8
    for (size_t k = 0; k < kGroup; ++k)
      positions[k] = position_at<Index>(rest.indices, static_cast<int64_t>(k));
#pragma GCC unroll 8
    for (size_t k = 0; k < kGroup; ++k) {
      if (!visit(positions[k], values[k])) [[unlikely]]
        return false;
    }
    rest.indices.first += kGroup * sizeof(Index);
    rest.values += kGroup * sizeof(T);
  }
  for (int64_t i = 0; i < rest.count; ++i) {
    if (!visit(position_at<Index>(rest.indices, i), load<T>(rest.values, i))) return false;
  }
  return true;
}

// Always inlined, or GCC drops the calls as having no effect.
template <class T, class Index, int kLevel>
[[gnu::always_inline]] inline void prefetch_group(const std::byte* target, const Updates& updates,
                                                  int64_t first) {
  if (first < 0 || first + int64_t{kGroup} > updates.count) return;
  constexpr int64_t kCount = kGroup;
#pragma GCC unroll 8
  for (int64_t k = 0; k < kCount; ++k)
    prefetch<kLevel>(target, position_at<Index>(updates.indices, first + k) * sizeof(T));
}

template <class T, bool kAccumulate, class Index, bool kPrefetching>
bool scatter(std::byte* target, int64_t limit, const Updates& updates) {
  const auto look_ahead = [=](const Updates& rest, int64_t i = 0) __attribute__((always_inline)) {
    if constexpr (kPrefetching) {
      prefetch_group<T, Index, 2>(target, rest, i + kFarLookAhead);
      prefetch_group<T, Index, 1>(target, rest, i + kLookAhead);
    }
  };
  for (int64_t i = -kFarLookAhead; i < 0; i += kGroup) look_ahead(updates, i);
  return for_each_update<T, Index>(updates, look_ahead, [=](uint64_t position, T value) {
    if (position >= static_cast<uint64_t>(limit)) return false;
    std::byte* element = target + position * sizeof(T);
    if constexpr (kAccumulate) value = add(load<T>(element), value);
    store(value, element);
    return true;
  });
}

template <class T, bool kAccumulate>
ScatterKernel variant(int64_t index_size, bool prefetching) {
  const auto with_index = [prefetching]<class Index>(Index) {
    return prefetching ? scatter<T, kAccumulate, Index, true>
                       : scatter<T, kAccumulate, Index, false>;
  };
  return index_size == 8 ? with_index(int64_t{}) : with_index(int32_t{});
}

// Random indices would mispredict a branch half the time, so each update is written and the
// count decides whether it stays.
template <class T, class Index>
int64_t select(const Updates& updates, const Ownership owned) {
  const auto begin = static_cast<uint64_t>(owned.positions.lowest);
  const auto length = static_cast<uint64_t>(owned.positions.count());
  int64_t kept = 0;
  for_each_update<T, Index>(
      updates, [](const Updates&) {},
      [&](uint64_t position, T value) {
        owned.index_size == 8 ? store(position, owned.indices, kept)
                              : store(static_cast<uint32_t>(position), owned.indices, kept);
        store(value, owned.values, kept);
        kept += position - begin < length;
        return true;
      });
  return kept;
}

}  // namespace

ScatterKernel find_scatter(DType dtype, bool accumulate, int64_t index_size, bool prefetching) {
  if (accumulate) {
    const ScatterKernel native = dtype == ACL_FLOAT16 ? current_kernels().accumulate_f16 : nullptr;
    if (native != nullptr) return native;
    return with_type(
        dtype, [&]<class T>(T) { return variant<Wrapping<T>, true>(index_size, prefetching); });
  }
  return with_size(size_of(dtype),
                   [&]<class T>(T) { return variant<T, false>(index_size, prefetching); });
}

int64_t portable::select_updates(const Updates& updates, const Ownership& owned) {
  return with_size(updates.value_size, [&]<class T>(T) {
    return updates.indices.size == 8 ? select<T, int64_t>(updates, owned)
                                     : select<T, int32_t>(updates, owned);
  });
}

}  // namespace openaclnn::cpu
