// A batch of matrix products of views, on as many threads as it is worth.
#pragma once

#include <array>
#include <optional>

#include "cpu/dense/parallel.h"
#include "cpu/dense/temporary.h"
#include "cpu/matmul/gemm.h"

namespace openaclnn::cpu {

// The batch and the extents of a product, and how they are cut into tasks.
class ProductLayout {
 public:
  struct Operands {
    Matrix a, b, out, addend;
  };

  ProductLayout(const View& a, const View& b, const View& out, const View& addend);

  Operands operands_of(int64_t matrix) const;
  int64_t tiles() const;
  // In multiplications, of which reading an operand's element counts as several.
  int64_t work_of_tile() const;

  int64_t matrices = 0;
  int64_t rows = 0, columns = 0, depth = 0;
  int64_t tile_rows = 1, tile_columns = 1;
  // Where tiles are too few to share out, each is summed in parts of its depth.
  int64_t parts = 1, part_depth = 0;

 private:
  struct BatchAxis {
    int64_t extent, a, b, out, addend;
  };

  bool join_rows(const BatchAxis& axis);
  void transpose();
  void cut();

  Operands first_{};
  std::array<BatchAxis, kMaxRank> batch_;  // The innermost comes first.
  size_t batch_rank_ = 0;
};

// out = alpha * a b + beta * addend, as in gemm.h. `a` is [..., M, K] and `b` is [..., K, N]. Their
// batch axes are broadcast to those of `out`, which is [..., M, N], and so is all of `addend`.
template <class T>
class Product {
 public:
  // Throws std::bad_alloc, and neither reads nor writes. Without an addend, `out` is its own.
  Product(const View& a, const View& b, const View& out, T alpha = 1, T beta = 0,
          const View* addend = nullptr);

  // It cannot fail, and may be called again.
  void run() const;

 private:
  void multiply_tile(int64_t task, std::byte* scratch) const;
  void add_parts(int64_t row, std::byte* scratch) const;

  ProductLayout layout_;
  T alpha_;
  T beta_;
  Parallel tiles_;
  std::optional<Temporary> partial_sums_;  // [matrices, rows, parts, columns]
  std::optional<Parallel> rows_;
};

}  // namespace openaclnn::cpu
