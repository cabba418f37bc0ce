// The body of each instruction set's file. That first renames the namespace Eigen, so that its
// functions mix neither with another set's nor with those of a program that has Eigen too. The
// standard library's few are inlined, which tests/eigen_symbols.cmake checks.

#define EIGEN_MPL2_ONLY
#define EIGEN_NO_DEBUG
#define EIGEN_NO_IO  // <iostream> has a static constructor.
#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Core>

#include "cpu/matmul/eigen/packed.h"

namespace openaclnn::cpu {
namespace {

namespace internal = Eigen::internal;
using Eigen::ColMajor;
using Eigen::Index;
using Eigen::RowMajor;

// Eigen's results are column-major, so it computes the transpose: its left operand is our `b`.
template <class T>
struct Packed {
  using Traits = internal::gebp_traits<T, T>;
  static_assert(48 % Traits::mr == 0 && 48 % Traits::nr == 0, "kGemmStrip has whole panels");

  template <int kOrder>
  using Source = internal::const_blas_data_mapper<T, Index, kOrder>;
  template <int kOrder>
  using PackRight = internal::gemm_pack_rhs<T, Index, Source<kOrder>, Traits::nr, kOrder>;
  template <int kOrder>
  using PackLeft =
      internal::gemm_pack_lhs<T, Index, Source<kOrder>, Traits::mr, Traits::LhsProgress,
                              typename Traits::LhsPacket4Packing, kOrder>;

  static void pack_a(T* packed, const T* from, int64_t line_stride, int64_t depth_stride,
                     int64_t lines, int64_t depth) {
    if (depth_stride == 1) return PackRight<ColMajor>()(packed, {from, line_stride}, depth, lines);
    PackRight<RowMajor>()(packed, {from, depth_stride}, depth, lines);
  }

  static void pack_b(T* packed, const T* from, int64_t line_stride, int64_t depth_stride,
                     int64_t lines, int64_t depth) {
    if (line_stride == 1) return PackLeft<ColMajor>()(packed, {from, depth_stride}, depth, lines);
    PackLeft<RowMajor>()(packed, {from, line_stride}, depth, lines);
  }

  static void multiply(T* sums, int64_t pitch, const T* a, const T* b, int64_t rows,
                       int64_t columns, int64_t depth, T alpha) {
    using Sums = internal::blas_data_mapper<T, Index, ColMajor>;
    internal::gebp_kernel<T, T, Index, Sums, Traits::mr, Traits::nr, false, false>()(
        Sums(sums, pitch), b, a, columns, depth, rows, alpha);
  }

  static constexpr PackedKernels<T> kKernels = {pack_a, pack_b, multiply};
};

constexpr EigenKernels kCompiledHere = {Packed<float>::kKernels, Packed<double>::kKernels};

}  // namespace
}  // namespace openaclnn::cpu
