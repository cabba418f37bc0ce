#include "cpu/maths/prelude.h"
#include "cpu/matmul/quantised.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/matmul/quantised_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/matmul/vectors.inc"

// The integers of a block from `position` on, in the order that QuantisedKernels gives.
template <class V, int kBits>
HWY_INLINE V load_integers(const std::byte* block, int64_t position) {
  constexpr int64_t kBytes = kQuantisedBlock * kBits / 8;
  const std::byte* from = block + position % kBytes;
  const bool is_high = position >= kBytes;
  if constexpr (Number<V>) {
    const auto byte = cast<int32_t>(load<int8_t>(from));
    return static_cast<V>(kBits == 8 ? byte : is_high ? byte >> 4 : ((byte & 15) ^ 8) - 8);
  } else {
    const hn::RebindToSigned<hn::DFromV<V>> d;
    auto words = hn::PromoteTo(d, load_vector(hn::Rebind<int8_t, decltype(d)>(), from));
    if constexpr (kBits == 4)
      words = is_high ? hn::ShiftRight<4>(words) : hn::ShiftRight<28>(hn::ShiftLeft<28>(words));
    return hn::ConvertTo(hn::DFromV<V>(), words);
  }
}

template <class V, int kBits>
void add_dots(const QuantisedTile& tile, const float* x, float* sums) {
  const float* scale = tile.scales;
  for (int64_t column = 0; column < tile.columns; ++column) {
    const std::byte* block = tile.integers + column * tile.pitch;
    V total = splat<V>(0);
    for (int64_t k = 0; k < tile.blocks * kQuantisedBlock; k += kQuantisedBlock) {
      prefetch<2>(block, 8 * static_cast<uint64_t>(tile.pitch));  // A lone column has any pitch.
      V sum = load_integers<V, kBits>(block, 0) * load_at<V>(x, k);
#pragma GCC unroll 32
      for (int64_t i = kLanes<V>; i < kQuantisedBlock; i += kLanes<V>)
        sum = multiply_add(load_integers<V, kBits>(block, i), load_at<V>(x, k + i), sum);
      total = multiply_add(sum, splat<V>(*scale++), total);
      block += kQuantisedBlock * kBits / 8;
    }
    sums[column] += sum_of_lanes(total);
  }
}

template <class V, int kBits>
void widen(const QuantisedTile& tile, float* to) {
  const float* scales = tile.scales;
  for (int64_t column = 0; column < tile.columns; ++column) {
    const std::byte* block = tile.integers + column * tile.pitch;
    for (int64_t left = tile.blocks; left > 0; --left) {
      const V scale = splat<V>(*scales++);
#pragma GCC unroll 32
      for (int64_t i = 0; i < kQuantisedBlock; i += kLanes<V>)
        store_at(load_integers<V, kBits>(block, i) * scale, to, i);
      to += kQuantisedBlock;
      block += kQuantisedBlock * kBits / 8;
    }
  }
}

template <class V, int kBits>
constexpr QuantisedKernels kKernels = {add_dots<V, kBits>, widen<V, kBits>};

template <bool kVectors>
constexpr std::array kByWidth = {kKernels<Vector<float, kVectors>, 8>,
                                 kKernels<Vector<float, kVectors>, 4>};

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {
namespace {

constinit const ByTarget<std::array<QuantisedKernels, 2>> kQuantised =
    OPENACLNN_FOR_EACH_TARGET(kByWidth);

}  // namespace

const QuantisedKernels& quantised_kernels(DType integers) {
  return kQuantised.current()[integers == ACL_INT4 ? 1 : 0];
}

}  // namespace openaclnn::cpu
#endif
