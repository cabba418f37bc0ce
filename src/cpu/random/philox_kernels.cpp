#include "cpu/maths/prelude.h"
#include "cpu/random/philox.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/random/philox_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/maths/loops.inc"
// These use the one above.
#include "cpu/maths/functions.inc"
#include "cpu/maths/stretches.inc"

// Each word of a block lies in the lower half of a 64-bit lane, where a product has room. What the
// upper half holds does not matter.
template <class V>
HWY_INLINE V product_of_words(V word, uint32_t factor) {
  if constexpr (Number<V>) {
    return uint64_t{static_cast<uint32_t>(word)} * factor;
  } else {
    const hn::Repartition<uint32_t, hn::DFromV<V>> words;
    return hn::MulEven(hn::BitCast(words, word), hn::Set(words, factor));
  }
}

template <class V>
HWY_INLINE V upper_word(V lanes) {
  if constexpr (Number<V>) {
    return lanes >> 32;
  } else {
    return hn::ShiftRight<32>(lanes);
  }
}

template <class V>
HWY_INLINE void store_blocks(V a, V b, V c, V d, uint32_t* words) {
  if constexpr (Number<V>) {
    for (const V word : {a, b, c, d}) *words++ = static_cast<uint32_t>(word);
  } else {
    const V lower = splat<V>(0xFFFFFFFF);
    hn::StoreInterleaved2((a & lower) | hn::ShiftLeft<32>(b), (c & lower) | hn::ShiftLeft<32>(d),
                          hn::DFromV<V>(), reinterpret_cast<uint64_t*>(words));
  }
}

template <class V>
struct Block {
  V a, b, c, d;

  HWY_INLINE Block after_round(V key0, V key1) const {
    const V first = product_of_words(a, 0xD2511F53);
    const V second = product_of_words(c, 0xCD9E8D57);
    return {upper_word(second) ^ (b ^ key0), second, upper_word(first) ^ (d ^ key1), first};
  }
};

template <class V>
void philox(RandomStream stream, int64_t first, int64_t count, uint32_t* words) {
  constexpr std::array<uint64_t, 8> kLaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7};
  const V offset = splat<V>(static_cast<uint64_t>(stream.offset));
  const V seed = splat<V>(static_cast<uint64_t>(stream.seed));
  const auto counter = [&](int64_t word) HWY_ATTR {
    const V number = splat<V>(static_cast<uint64_t>(first + word) / 4) +
                     WholeVector<V>{0}.load(kLaneNumbers.data());
    return Block<V>{number, upper_word(number), offset, upper_word(offset)};
  };
  // Two vectors of blocks at once hide the latency of the products, if a step has room for them.
  constexpr int64_t kWords = 4 * kWidth<V>;
  constexpr bool kHasTwo = 2 * kWords <= kRandomStep;
  for (int64_t at = 0; at < count; at += kHasTwo ? 2 * kWords : kWords) {
    Block<V> one = counter(at);
    Block<V> two = counter(at + kWords);
    V key0 = seed;
    V key1 = upper_word(seed);
    for (int round = 0; round < 10; ++round) {
      one = one.after_round(key0, key1);
      two = two.after_round(key0, key1);
      key0 = key0 + splat<V>(0x9E3779B9);
      key1 = key1 + splat<V>(0xBB67AE85);
    }
    store_blocks(one.a, one.b, one.c, one.d, words + at);
    if constexpr (kHasTwo) store_blocks(two.a, two.b, two.c, two.d, words + at + kWords);
  }
}

template <bool kVectors>
void compare(const uint32_t* words, int64_t count, uint32_t threshold, uint8_t* bits) {
  for (int64_t at = 0; at < count; at += 32) {
    uint32_t below = 0;
    if constexpr (kVectors) {
      const hn::ScalableTag<uint32_t> d;
      for (size_t lane = 0; lane < 32; lane += hn::Lanes(d)) {
        std::array<uint8_t, 8> mask{};
        hn::StoreMaskBits(d, hn::LoadU(d, words + at + lane) < hn::Set(d, threshold), mask.data());
        below |= (uint32_t{mask[0]} | uint32_t{mask[1]} << 8) << lane;
      }
    } else {
      for (int lane = 0; lane < 32; ++lane) below |= uint32_t{words[at + lane] < threshold} << lane;
    }
    store(~below, reinterpret_cast<std::byte*>(bits + at / 8));
  }
}

// The words of the values from `index` on as integers with a sign, without their lowest bits.
template <class V, int kDropped = 0>
HWY_INLINE V signed_numbers(const uint32_t* words, int64_t index) {
  const auto* bytes = reinterpret_cast<const std::byte*>(words);
  if constexpr (Number<V>) {
    using Integer = std::conditional_t<sizeof(V) == 4, int32_t, int64_t>;
    return static_cast<V>(load<Integer>(bytes, index) >> kDropped);
  } else {
    const hn::DFromV<V> d;
    const auto integers = load_vector(hn::RebindToSigned<decltype(d)>(), bytes + 4 * index);
    return hn::ConvertTo(d, hn::ShiftRight<kDropped>(integers));
  }
}

template <class V>
inline constexpr int kBits = 8 * sizeof(Lane<V>);

template <class V, class T = Lane<V>>
void uniform(const uint32_t* words, T* values, int64_t count, UniformRange range) {
  constexpr int kDigits = std::numeric_limits<T>::digits;
  const V unit = splat<V>(std::numeric_limits<T>::epsilon() / 2);
  const V start = narrowed<V>(range.start);
  const V span = narrowed<V>(range.span);
  for (int64_t i = 0; i < count; i += kWidth<V>) {
    const V fraction = signed_numbers<V, kBits<V> - kDigits>(words, i) * unit + splat<V>(0.5);
    const V value = at_most(start + span * fraction, static_cast<T>(range.highest));
    WholeVector<V>{i}.store(at_least(value, static_cast<T>(range.lowest)), values);
  }
}

// Box and Muller's transform. It pairs the halves of each step, whatever the width of a vector.
template <class V, class T = Lane<V>>
void normal(const uint32_t* words, T* values, int64_t count, double mean, double deviation) {
  constexpr int64_t kHalf = kRandomStep / 2;
  const V unit = narrowed<V>(std::ldexp(1.0, 1 - kBits<V>));
  for (int64_t step = 0; step < count; step += kRandomStep) {
    for (int64_t i = step; i < step + kHalf; i += kWidth<V>) {
      const V fraction = (Abs(signed_numbers<V>(words, i)) + splat<V>(0.5)) * unit;  // In (0, 1].
      const V radius = Sqrt(splat<V>(-2) * log(fraction)) * narrowed<V>(deviation);
      const V angle = signed_numbers<V>(words, i + kHalf) * unit * narrowed<V>(M_PI);
      WholeVector<V>{i}.store(radius * cos(angle) + narrowed<V>(mean), values);
      WholeVector<V>{i + kHalf}.store(radius * sin(angle) + narrowed<V>(mean), values);
    }
  }
}

template <class V, class T = Lane<V>>
void drop(const T* x, const uint8_t* bits, T* y, int64_t count, double scale) {
  int64_t i = 0;
  if constexpr (!Number<V>) {
    const hn::DFromV<V> d;
    for (; i + 32 <= count; i += 32) {
      const auto word = load<uint32_t>(reinterpret_cast<const std::byte*>(bits + i / 8));
      for (int64_t lane = 0; lane < 32; lane += kWidth<V>) {
        const auto mask = std::bit_cast<std::array<uint8_t, 8>>(uint64_t{word >> lane});
        const V factor = IfThenElseZero(hn::LoadMaskBits(d, mask.data()), narrowed<V>(scale));
        hn::StoreU(hn::LoadU(d, x + i + lane) * factor, d, y + i + lane);
      }
    }
  }
  const std::array<T, 2> factors = {0, static_cast<T>(scale)};
  for (; i < count; ++i) y[i] = x[i] * factors[bits[i / 8] >> (i % 8) & 1];
}

template <bool kVectors>
constexpr BitKernels kBitKernels = {
    philox<std::conditional_t<kVectors, hn::Vec<hn::ScalableTag<uint64_t>>, uint64_t>>,
    compare<kVectors>};

template <class V>
constexpr RandomKernels<Lane<V>> kKernels = {uniform<V>, normal<V>, drop<V>};
template <bool kVectors>
constexpr auto kFloatKernels = kKernels<Floats<kVectors>>;

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {

const BitKernels& bit_kernels() {
  return ByTarget<BitKernels>(OPENACLNN_FOR_EACH_TARGET(kBitKernels)).current();
}

template <>
const RandomKernels<float>& random_kernels() {
  return ByTarget<RandomKernels<float>>(OPENACLNN_FOR_EACH_TARGET(kFloatKernels)).current();
}

template <>
const RandomKernels<double>& random_kernels() {
  return HWY_NAMESPACE::kKernels<double>;
}

}  // namespace openaclnn::cpu
#endif
