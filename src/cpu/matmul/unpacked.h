// Kernels that read `b` where it is, and widen it in registers. With few rows each of its elements
// is used so seldom that packing it would take longer than the product.
#pragma once

#include "cpu/matmul/matrix.h"

namespace openaclnn::cpu {

// sums += alpha * a b
template <class T>
struct Unpacked {
  int64_t rows;
  int64_t columns;
  int64_t depth;
  const T* a;
  int64_t a_pitch;
  const std::byte* b;
  int64_t b_pitch;  // Between its columns for `dots`, and its rows for `scaled_rows`.
  T* sums;
  int64_t sums_pitch;
  T alpha;
};

// For one type of `b`.
template <class T>
struct UnpackedKernels {
  void (*dots)(const Unpacked<T>&);  // Its columns have no gaps.
  void (*scaled_rows)(const Unpacked<T>&);  // Its rows have none.
  // Into T. The rows of both have no gaps.
  void (*widen)(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns);
  void (*scale)(T* elements, int64_t count, T factor);
};

// nullptr unless `b` is of T itself, or T is float and `b` has 16-bit floats.
template <class T>
const UnpackedKernels<T>* unpacked_kernels(DType b);

}  // namespace openaclnn::cpu
