// A matrix product on the calling thread, for use inside a task. product.h has the threaded one.
#pragma once

#include "cpu/matmul/matrix.h"

namespace openaclnn::cpu {

// out = alpha * a b + beta * addend. So it overwrites by default, and `.beta = 1` accumulates.
//
// T is float, double or uint64_t. Each matrix has its own type: operands are cast to T a tile at a
// time, and each sum is rounded to the type of `out` once. As in BLAS, a term whose factor is 0 is
// not read. `out` meets no operand, though it may be the very elements of `addend`.
template <class T>
struct Gemm {
  int64_t rows;
  int64_t columns;
  int64_t depth;
  Matrix a;  // rows by depth
  Matrix b;  // depth by columns
  Matrix out;
  T alpha = 1;
  T beta = 0;
  Matrix addend = out;
};

// Enough for every product of at most these extents: a multiple of 64, and under 1 MiB for float.
template <class T>
int64_t gemm_scratch_bytes(int64_t rows, int64_t columns, int64_t depth);

// `scratch` starts at a multiple of 64 bytes. It never allocates or throws, and its bits depend
// only on the values, extents, strides and types, and on the instruction set.
template <class T>
void gemm(const Gemm<T>& product, std::byte* scratch);

// The most of `out` that it works on at once, and so the best size for a task. A task with fewer
// columns does best with a multiple of the strip.
inline constexpr int64_t kGemmRows = 256;
inline constexpr int64_t kGemmColumns = 480;
inline constexpr int64_t kGemmStrip = 48;

// Its kernels are made for few rows rather than few columns, so it transposes such a product.
constexpr bool is_better_transposed(int64_t rows, int64_t columns) {
  return columns <= 8 && rows > 2 * columns;
}

}  // namespace openaclnn::cpu
