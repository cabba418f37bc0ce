#include "cpu/maths/prelude.h"
#include "cpu/matmul/unpacked.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/matmul/unpacked_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/matmul/vectors.inc"

// With three rows, this many vectors of sums and their factors fill the 16 registers of AVX2.
constexpr int kWide = 4;

// kRows by kCount sums, each of which has a vector of partial sums.
struct Dots {
  template <class V, class Element, int kRows, int kCount, class T>
  static HWY_INLINE void block(const Unpacked<T>& p, int64_t row, int64_t column) {
    const T* a = p.a + row * p.a_pitch;
    const std::byte* b = p.b + column * p.b_pitch * int64_t{sizeof(Element)};
    V sums[kRows][kCount];
    for (auto& of_row : sums) {
      for (V& sum : of_row) sum = splat<V>(0);
    }
    const int64_t whole = p.depth - p.depth % kLanes<V>;
    for (int64_t k = 0; k < whole; k += kLanes<V>) {
      V factors[kRows];
      for (int i = 0; i < kRows; ++i) factors[i] = load_at<V>(a, i * p.a_pitch + k);
      for (int j = 0; j < kCount; ++j) {
        // The processor does not foresee several streams within one page.
        prefetch<2>(b, ((j + 2 * kCount) * p.b_pitch + k) * int64_t{sizeof(Element)});
        const V other = load_at<V, Element>(b, j * p.b_pitch + k);
        for (int i = 0; i < kRows; ++i) sums[i][j] = multiply_add(factors[i], other, sums[i][j]);
      }
    }
    T* out = p.sums + row * p.sums_pitch + column;
#pragma GCC unroll 12
    for (int n = 0; n < kRows * kCount; ++n) {
      const int i = n / kCount, j = n % kCount;
      out[i * p.sums_pitch + j] += p.alpha * sum_of_lanes(sums[i][j]);
    }
  }
};

// kRows by kCount vectors of sums.
struct ScaledRows {
  template <class V, class Element, int kRows, int kCount, class T>
  static HWY_INLINE void block(const Unpacked<T>& p, int64_t row, int64_t column) {
    const T* a = p.a + row * p.a_pitch;
    V sums[kRows][kCount];
    for (auto& of_row : sums) {
      for (V& sum : of_row) sum = splat<V>(0);
    }
    for (int64_t k = 0; k < p.depth; ++k) {
      V factors[kRows];
      for (int i = 0; i < kRows; ++i) factors[i] = splat<V>(a[i * p.a_pitch + k]);
      for (int j = 0; j < kCount; ++j) {
        const V other = load_at<V, Element>(p.b, k * p.b_pitch + column + j * kLanes<V>);
        for (int i = 0; i < kRows; ++i) sums[i][j] = multiply_add(factors[i], other, sums[i][j]);
      }
    }
    T* out = p.sums + row * p.sums_pitch + column;
#pragma GCC unroll 12
    for (int n = 0; n < kRows * kCount; ++n) {
      const int i = n / kCount, j = n % kCount;
      const int64_t at = i * p.sums_pitch + j * kLanes<V>;
      store_at(multiply_add(splat<V>(p.alpha), sums[i][j], load_at<V>(out, at)), out, at);
    }
  }
};

// Does as many whole steps as there are from `column` on, and tells where they end. All rows take
// their turn while a step's part of `b` is in the cache.
template <class Kernel, class V, class Element, int kCount, class T>
HWY_NOINLINE int64_t sweep(const Unpacked<T>& product, int64_t column, int64_t step) {
  const Unpacked<T> p = product;  // No store can change a copy.
  for (; column + step <= p.columns; column += step) {
    for (int64_t row = 0; row < p.rows;) {
      const int64_t left = p.rows - row;
      if (left == 1) {
        Kernel::template block<V, Element, 1, kCount>(p, row, column);
        row += 1;
      } else if (left == 2 || left == 4) {
        Kernel::template block<V, Element, 2, kCount>(p, row, column);
        row += 2;
      } else {
        Kernel::template block<V, Element, 3, kCount>(p, row, column);
        row += 3;
      }
    }
  }
  return column;
}

template <class V, class Element>
void dots(const Unpacked<Lane<V>>& p) {
  using T = Lane<V>;
  const int64_t whole = p.depth - p.depth % kLanes<V>;
  if (whole > 0) sweep<Dots, V, Element, 1>(p, sweep<Dots, V, Element, kWide>(p, 0, kWide), 1);
  if (whole == p.depth) return;
  Unpacked<T> rest = p;
  rest.depth -= whole;
  rest.a += whole;
  rest.b += whole * int64_t{sizeof(Element)};
  sweep<Dots, T, Element, 1>(rest, 0, 1);
}

template <class V, class Element>
void scaled_rows(const Unpacked<Lane<V>>& p) {
  int64_t column = sweep<ScaledRows, V, Element, kWide>(p, 0, kWide * kLanes<V>);
  if (column < p.columns) column = sweep<ScaledRows, V, Element, 1>(p, column, kLanes<V>);
  if (column < p.columns) sweep<ScaledRows, Lane<V>, Element, 1>(p, column, 1);
}

template <class V, class Element>
void widen(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns) {
  using T = Lane<V>;
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* source = from.data + row * from.row_stride * int64_t{sizeof(Element)};
    T* target = to.elements<T>() + row * to.row_stride;
    int64_t i = 0;
    for (; i + kLanes<V> <= columns; i += kLanes<V>)
      store_at(load_at<V, Element>(source, i), target, i);
    if (const int64_t last = columns - kLanes<V>; i > 0 && i < columns) {
      store_at(load_at<V, Element>(source, last), target, last);
      continue;
    }
#pragma GCC unroll 1
    for (; i < columns; ++i) target[i] = load_at<T, Element>(source, i);
  }
}

template <class T>
void scale(T* elements, int64_t count, T factor) {
  for (int64_t i = 0; i < count; ++i) elements[i] *= factor;
}

template <class V, class Element>
constexpr UnpackedKernels<Lane<V>> kKernels = {dots<V, Element>, scaled_rows<V, Element>,
                                               widen<V, Element>, scale<Lane<V>>};

template <bool kVectors>
constexpr std::array kOfFloats = {kKernels<Vector<float, kVectors>, float>,
                                  kKernels<Vector<float, kVectors>, Float16>,
                                  kKernels<Vector<float, kVectors>, BFloat16>};
template <bool kVectors>
constexpr UnpackedKernels<double> kOfDoubles = kKernels<Vector<double, kVectors>, double>;

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {
namespace {

constinit const ByTarget<std::array<UnpackedKernels<float>, 3>> kFloats =
    OPENACLNN_FOR_EACH_TARGET(kOfFloats);
constinit const ByTarget<UnpackedKernels<double>> kDoubles = OPENACLNN_FOR_EACH_TARGET(kOfDoubles);

}  // namespace

template <class T>
const UnpackedKernels<T>* unpacked_kernels(DType b) {
  if constexpr (std::same_as<T, float>) {
    if (b == ACL_FLOAT16) return &kFloats.current()[1];
    if (b == ACL_BF16) return &kFloats.current()[2];
    return b == ACL_FLOAT ? kFloats.current().data() : nullptr;
  } else if constexpr (std::same_as<T, double>) {
    return b == ACL_DOUBLE ? &kDoubles.current() : nullptr;
  } else {
    // Most processors cannot multiply vectors of 64-bit integers.
    return b == ACL_INT64 ? &HWY_NAMESPACE::kKernels<T, T> : nullptr;
  }
}

template const UnpackedKernels<float>* unpacked_kernels(DType);
template const UnpackedKernels<double>* unpacked_kernels(DType);
template const UnpackedKernels<uint64_t>* unpacked_kernels(DType);

}  // namespace openaclnn::cpu
#endif
