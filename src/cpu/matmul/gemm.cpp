#include "cpu/matmul/gemm.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "cpu/kernels/element.h"
#include "cpu/kernels/kernels.h"
#include "cpu/maths/by_target.h"
#include "cpu/matmul/eigen/packed.h"
#include "cpu/matmul/unpacked.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {
namespace {

// A panel of `b` this deep stays in the first-level cache, and a block of `a` in the second. Fixed
// sizes keep the bits from depending on the machine's caches.
constexpr int64_t kGemmDepth = 256;

#ifdef __x86_64__
constinit const ByTarget<EigenKernels> kEigen = {&kPortableEigen, &kAvx2Eigen, &kAvx512Eigen};
#else
constinit const ByTarget<EigenKernels> kEigen = {&kPortableEigen, &kPortableEigen, nullptr};
#endif

// The parts of the scratch memory, in elements. Each holds for the transposed product too.
struct GemmBuffers {
  GemmBuffers(int64_t rows, int64_t columns, int64_t depth) {
    const auto bounded = [](int64_t x, int64_t y, int64_t most) {
      return round_up(std::min(std::min(x, most) * std::min(y, most), most), 16);
    };
    const int64_t lines = std::max(rows, columns);
    sums = bounded(rows, columns, kGemmRows * kGemmColumns);
    block = bounded(lines, depth, kGemmRows * kGemmDepth);
    strip = bounded(lines, depth, kGemmStrip * kGemmDepth);
  }

  int64_t sums;
  int64_t block;
  int64_t strip;  // There are two: one as cast, and one as packed.
};

// The stride of an axis of one element may be any number.
Matrix with_plain_strides(Matrix matrix, int64_t rows, int64_t columns) {
  if (rows == 1) matrix.row_stride = 1;
  if (columns == 1) matrix.column_stride = 1;
  return matrix;
}

// A copy in T, in the order that reads `from` best.
template <class T>
Matrix staged(const Matrix& from, int64_t rows, int64_t columns, T* buffer) {
  if (std::abs(from.row_stride) < std::abs(from.column_stride) && rows > 1)
    return staged(from.transposed(), columns, rows, buffer).transposed();
  cast_matrix(from, Matrix::of(buffer, columns), rows, columns);
  return Matrix::of(buffer, columns);
}

bool has_unit_stride(const Matrix& matrix) {
  return matrix.row_stride == 1 || matrix.column_stride == 1;
}

// The processor does not foresee short rows that lie apart, such as one head's in a cache of keys.
constexpr int64_t kAhead = 16;

bool has_scattered_rows(const Matrix& matrix, int64_t rows, int64_t length) {
  return rows > 4 * kAhead && length * size_of(matrix.dtype) <= 512 && matrix.row_stride > length;
}

void prefetch_next_rows(const Matrix& matrix, int64_t length) {
  const int64_t size = size_of(matrix.dtype);
  for (int64_t row = kAhead; row < 2 * kAhead; ++row) {
    for (int64_t at = 0; at < length * size; at += kCacheLine)
      prefetch<2>(matrix.data, row * matrix.row_stride * size + at);
  }
}

// Adds a product of at most kGemmRows rows to its `out`, whose rows are adjacent elements of T.
template <class T>
class Accumulation {
 public:
  Accumulation(const Gemm<T>& product, const GemmBuffers& sizes, T* scratch)
      : p_(product), block_(scratch), strip_(block_ + sizes.block), packed_(strip_ + sizes.strip) {}

  void run() const {
    if constexpr (std::is_floating_point_v<T>) {
      if (is_worth_packing()) return packed();
    }
    unpacked();
  }

 private:
  static bool takes_dots(const Matrix& b, int64_t columns, int64_t depth) {
    return b.row_stride == 1 && (b.column_stride != 1 || depth > columns);
  }

  bool is_worth_packing() const {
    // Each dot ends with a sum across its lanes, which only a long one makes up for.
    if (takes_dots(p_.b, p_.columns, p_.depth)) return p_.rows > (p_.depth >= 256 ? 16 : 4);
    const bool is_small = std::max({p_.rows, p_.columns, p_.depth}) <= 64 && p_.columns % 16 == 0;
    return p_.rows > 8 && !is_small;
  }

  void pack(typename PackedKernels<T>::Pack kernel, Matrix lines, int64_t count, int64_t depth,
            T* to) const {
    if (lines.dtype != kTypeOf<T> || !has_unit_stride(lines))
      lines = staged(lines, count, depth, strip_);
    kernel(to, lines.elements<T>(), lines.row_stride, lines.column_stride, count, depth);
  }

  void packed() const {
    const PackedKernels<T>* eigen = nullptr;
    if constexpr (std::is_same_v<T, float>) {
      eigen = &kEigen.current().floats;
    } else {
      eigen = &kEigen.current().doubles;
    }
    for (int64_t k = 0; k < p_.depth; k += kGemmDepth) {
      const int64_t depth = std::min(kGemmDepth, p_.depth - k);
      for (int64_t row = 0; row < p_.rows; row += kGemmStrip) {
        pack(eigen->pack_a, p_.a.from(row, k), std::min(kGemmStrip, p_.rows - row), depth,
             block_ + row * depth);
      }
      for (int64_t column = 0; column < p_.columns; column += kGemmStrip) {
        const int64_t columns = std::min(kGemmStrip, p_.columns - column);
        pack(eigen->pack_b, p_.b.from(k, column).transposed(), columns, depth, packed_);
        eigen->multiply(sums() + column, p_.out.row_stride, block_, packed_, p_.rows, columns,
                        depth, p_.alpha);
      }
    }
  }

  void unpacked() const {
    const bool is_direct = unpacked_kernels<T>(p_.b.dtype) != nullptr && has_unit_stride(p_.b);
    // Long columns stream best, as long as that much of `a` stays in the cache.
    const int64_t step = is_direct && p_.rows <= 16 ? (p_.rows <= 4 ? 4096 : 1024) : kGemmDepth;
    const int64_t width = is_direct ? p_.columns : kGemmStrip;
    for (int64_t k = 0; k < p_.depth; k += step) {
      const int64_t depth = std::min(step, p_.depth - k);
      Matrix a = p_.a.from(0, k);
      if (a.dtype != kTypeOf<T> || a.column_stride != 1) {
        cast_matrix(a, Matrix::of(block_, depth), p_.rows, depth);
        a = Matrix::of(block_, depth);
      }
      for (int64_t column = 0; column < p_.columns; column += width) {
        const int64_t columns = std::min(width, p_.columns - column);
        const Matrix b = p_.b.from(k, column);
        add_unpacked(a, is_direct ? b : staged(b, depth, columns, strip_), sums() + column, columns,
                     depth);
      }
    }
  }

  void add_unpacked(const Matrix& a, const Matrix& b, T* to, int64_t columns, int64_t depth) const {
    const UnpackedKernels<T>& kernels = *unpacked_kernels<T>(b.dtype);
    Unpacked<T> part = {p_.rows, columns,         depth, a.elements<T>(),   a.row_stride,
                        b.data,  b.column_stride, to,    p_.out.row_stride, p_.alpha};
    if (takes_dots(b, columns, depth)) {
      const int64_t step = has_scattered_rows(b.transposed(), columns, depth) ? kAhead : columns;
      for (int64_t column = 0; column < columns; column += step) {
        if (step < columns) prefetch_next_rows(b.transposed().from(column, 0), depth);
        part.columns = std::min(step, columns - column);
        part.b = b.from(0, column).data;
        part.sums = to + column;
        kernels.dots(part);
      }
      return;
    }
    const bool is_scattered = has_scattered_rows(b, depth, columns);
    // The processor can prefetch only so many long rows at once.
    const int64_t step = is_scattered ? kAhead : columns > 128 ? 8 : 64;
    part.b_pitch = b.row_stride;
    for (int64_t k = 0; k < depth; k += step) {
      if (is_scattered) prefetch_next_rows(b.from(k, 0), columns);
      part.depth = std::min(step, depth - k);
      part.a = a.elements<T>() + k;
      part.b = b.from(k, 0).data;
      kernels.scaled_rows(part);
    }
  }

  T* sums() const { return p_.out.template elements<T>(); }

  const Gemm<T>& p_;
  T* block_;
  T* strip_;
  T* packed_;
};

// The kernels write along rows.
template <class T>
Gemm<T> oriented(Gemm<T> p) {
  p.a = with_plain_strides(p.a, p.rows, p.depth);
  p.b = with_plain_strides(p.b, p.depth, p.columns);
  p.out = with_plain_strides(p.out, p.rows, p.columns);
  const bool is_column_major = p.out.column_stride != 1 && p.out.row_stride == 1 && p.rows > 16;
  if (!is_better_transposed(p.rows, p.columns) && !is_column_major) return p;
  return {p.columns,          p.rows,  p.depth, p.b.transposed(),     p.a.transposed(),
          p.out.transposed(), p.alpha, p.beta,  p.addend.transposed()};
}

// out = beta * addend
template <class T>
void start_sums(const Gemm<T>& p) {
  if (p.beta != 0 && p.addend.data != p.out.data) cast_matrix(p.addend, p.out, p.rows, p.columns);
  if (p.beta == 1) return;
  const bool is_one_run = p.out.row_stride == p.columns;
  const int64_t length = is_one_run ? p.rows * p.columns : p.columns;
  for (int64_t row = 0; row < (is_one_run ? 1 : p.rows); ++row) {
    T* sums = p.out.template elements<T>() + row * p.out.row_stride;
    if (p.beta == 0) {
      std::memset(sums, 0, static_cast<size_t>(length) * sizeof(T));
    } else {
      unpacked_kernels<T>(kTypeOf<T>)->scale(sums, length, p.beta);
    }
  }
}

}  // namespace

template <class T>
int64_t gemm_scratch_bytes(int64_t rows, int64_t columns, int64_t depth) {
  const GemmBuffers sizes(rows, columns, depth);
  return (sizes.sums + sizes.block + 2 * sizes.strip) * int64_t{sizeof(T)};
}

template <class T>
void gemm(const Gemm<T>& product, std::byte* scratch) {
  if (product.rows == 0 || product.columns == 0) return;
  const Gemm<T> p = oriented(product);
  const GemmBuffers sizes(p.rows, p.columns, p.depth);
  T* const buffer = reinterpret_cast<T*>(scratch);
  const bool sums_in_place = p.out.dtype == kTypeOf<T> && p.out.column_stride == 1;
  const bool multiplies = p.depth > 0 && p.alpha != 0;
  const int64_t width = p.rows <= 16 ? 16 * kGemmColumns : kGemmColumns;

  Gemm<T> tile = p;
  for (int64_t row = 0; row < p.rows; row += kGemmRows) {
    tile.rows = std::min(kGemmRows, p.rows - row);
    for (int64_t column = 0; column < p.columns; column += width) {
      tile.columns = std::min(width, p.columns - column);
      const Matrix out = p.out.from(row, column);
      tile.out = sums_in_place ? out : Matrix::of(buffer, tile.columns);
      if (p.beta != 0) tile.addend = p.addend.from(row, column);
      start_sums(tile);
      if (multiplies) {
        tile.a = p.a.from(row, 0);
        tile.b = p.b.from(0, column);
        Accumulation<T>(tile, sizes, buffer + sizes.sums).run();
      }
      if (!sums_in_place) cast_matrix(tile.out, out, tile.rows, tile.columns);
    }
  }
}

template int64_t gemm_scratch_bytes<float>(int64_t, int64_t, int64_t);
template int64_t gemm_scratch_bytes<double>(int64_t, int64_t, int64_t);
template int64_t gemm_scratch_bytes<uint64_t>(int64_t, int64_t, int64_t);
template void gemm(const Gemm<float>&, std::byte*);
template void gemm(const Gemm<double>&, std::byte*);
template void gemm(const Gemm<uint64_t>&, std::byte*);

}  // namespace openaclnn::cpu
