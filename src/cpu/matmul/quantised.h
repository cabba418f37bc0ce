// A product with a weight of small integers, which is never widened whole.
#pragma once

#include <optional>

#include "cpu/dense/parallel.h"
#include "cpu/dense/temporary.h"
#include "cpu/matmul/matrix.h"

namespace openaclnn::cpu {

// Element [k, n] stands for (integers[k, n] + offsets[k / group, n]) * scales[k / group, n].
struct QuantisedWeight {
  View integers;  // INT8 or INT4
  int64_t group;
  Matrix scales;
  std::optional<Matrix> offsets = {};
};

// The kernels take columns that are runs of blocks: so many adjacent integers with one scale.
inline constexpr int64_t kQuantisedBlock = 32;

struct QuantisedTile {
  const std::byte* integers;
  int64_t pitch;  // In bytes, between columns.
  const float* scales;  // [columns, blocks]
  int64_t columns;
  int64_t blocks;
};

// For INT4, a block of floats has the even elements first and then the odd ones.
struct QuantisedKernels {
  void (*add_dots)(const QuantisedTile& tile, const float* x, float* sums);
  void (*widen)(const QuantisedTile& tile, float* columns);
};

const QuantisedKernels& quantised_kernels(DType integers);

class QuantisedProduct {
 public:
  // `x` is [M, K], and no extent is 0. It is read now. Throws std::bad_alloc.
  QuantisedProduct(const View& x, const QuantisedWeight& weight);

  // Adds the product to a row-major [M, N]. It cannot fail.
  void add_to(float* sums) const;

 private:
  // Some rows of some columns of the weight.
  struct Part {
    int64_t k, depth, column, columns;
  };

  bool widens_in_registers() const { return has_blocks_ && rows_ <= 2; }
  int64_t scale_floats() const;
  int64_t widened_floats() const;
  void add_part(const Part& part, int64_t row, float* sums, float* scratch) const;
  QuantisedTile blocks_of(const Part& part, float* scales) const;
  void widen_elements(const Part& part, float* scales, float* to) const;

  QuantisedWeight weight_;
  int64_t rows_, depth_, columns_;
  bool has_blocks_;
  int64_t tile_rows_, tile_columns_, tile_depth_;
  Temporary x_;
  Parallel tiles_;
};

}  // namespace openaclnn::cpu
