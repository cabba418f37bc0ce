#include "cpu/matmul/quantised.h"

#include <algorithm>

#include "core/extents.h"
#include "cpu/dense/assign.h"
#include "cpu/matmul/gemm.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {
namespace {

bool is_made_of_blocks(const QuantisedWeight& weight) {
  const View& integers = weight.integers;
  const Axis down = integers.axes()[0], across = integers.axes()[1];
  const bool starts_on_bytes =
      integers.dtype == ACL_INT8 ||
      (integers.offset % 2 == 0 && (across.extent == 1 || across.stride % 2 == 0));
  return down.stride == 1 && down.extent % kQuantisedBlock == 0 &&
         weight.group % kQuantisedBlock == 0 && starts_on_bytes && !weight.offsets;
}

int integer_at(const View& integers, int64_t position) {
  if (integers.dtype == ACL_INT8)
    return (std::to_integer<int>(integers.data[position]) ^ 128) - 128;
  const int nibble = std::to_integer<int>(integers.data[position / 2]) >> (position % 2 * 4) & 15;
  return (nibble ^ 8) - 8;
}

int64_t in_whole_lines(int64_t floats) { return round_up(floats, 16); }

}  // namespace

QuantisedProduct::QuantisedProduct(const View& x, const QuantisedWeight& weight)
    : weight_(weight),
      rows_(x.axes()[0].extent),
      depth_(x.axes()[1].extent),
      columns_(weight.integers.axes()[1].extent),
      has_blocks_(is_made_of_blocks(weight)),
      tile_rows_(std::min(rows_, kGemmRows)),
      // Few rows want long columns, which stream well. Many want to be packed seldom.
      tile_columns_(std::min<int64_t>(columns_, rows_ <= 16 ? 16 : 4 * kGemmStrip)),
      tile_depth_(std::min<int64_t>(depth_, widens_in_registers() ? 4096
                                            : rows_ <= 16         ? 1024
                                                                  : 256)),
      x_(ACL_FLOAT, {rows_, depth_}),
      tiles_(divide_up(rows_, tile_rows_) * divide_up(columns_, tile_columns_),
             saturating_product(std::array{tile_rows_ / 2 + 3, tile_columns_, depth_}),
             (scale_floats() + widened_floats()) * int64_t{sizeof(float)} +
                 gemm_scratch_bytes<float>(tile_rows_, tile_columns_, tile_depth_)) {
  if (!has_blocks_ || weight.integers.dtype == ACL_INT8) {
    assign(x, x_);
    return;
  }
  // Reordering `x` once saves interleaving the halves of each byte.
  const Subview blocks = Subview(x).unflatten(1, depth_ / kQuantisedBlock, kQuantisedBlock);
  assign(blocks.unflatten(2, kQuantisedBlock / 2, 2).transpose(2, 3), x_);
}

// One for each block, or else a row of scales and a row of offsets.
int64_t QuantisedProduct::scale_floats() const {
  return in_whole_lines(tile_columns_ * std::max<int64_t>(tile_depth_ / kQuantisedBlock, 2));
}

int64_t QuantisedProduct::widened_floats() const {
  return widens_in_registers() ? 0 : in_whole_lines(tile_columns_ * tile_depth_);
}

void QuantisedProduct::add_to(float* sums) const {
  const int64_t across = divide_up(columns_, tile_columns_);
  tiles_.run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t tile = first; tile < end; ++tile) {
      const int64_t row = tile / across * tile_rows_, column = tile % across * tile_columns_;
      for (int64_t k = 0; k < depth_; k += tile_depth_) {
        add_part({k, std::min(tile_depth_, depth_ - k), column,
                  std::min(tile_columns_, columns_ - column)},
                 row, sums + row * columns_ + column, reinterpret_cast<float*>(scratch));
      }
    }
  });
}

void QuantisedProduct::add_part(const Part& part, int64_t row, float* sums, float* scratch) const {
  const QuantisedKernels& kernels = quantised_kernels(weight_.integers.dtype);
  const float* x = x_.elements<float>() + row * depth_ + part.k;
  if (widens_in_registers()) {
    const QuantisedTile tile = blocks_of(part, scratch);
    for (int64_t i = 0; i < rows_; ++i) kernels.add_dots(tile, x + i * depth_, sums + i * columns_);
    return;
  }
  float* widened = scratch + scale_floats();
  if (has_blocks_) {
    kernels.widen(blocks_of(part, scratch), widened);
  } else {
    widen_elements(part, scratch, widened);
  }
  gemm<float>({std::min(tile_rows_, rows_ - row), part.columns, part.depth, Matrix::of(x, depth_),
               Matrix::of(widened, 1, part.depth), Matrix::of(sums, columns_), 1, 1},
              reinterpret_cast<std::byte*>(widened + widened_floats()));
}

QuantisedTile QuantisedProduct::blocks_of(const Part& part, float* scales) const {
  const int64_t blocks = part.depth / kQuantisedBlock;
  const Matrix from = weight_.scales.from(0, part.column).transposed();
  const Matrix to = Matrix::of(scales, blocks);
  if (weight_.group == kQuantisedBlock) {
    cast_matrix(from.from(0, part.k / kQuantisedBlock), to, part.columns, blocks);
  } else {
    for (int64_t block = 0; block < blocks; ++block) {
      const int64_t group = (part.k + block * kQuantisedBlock) / weight_.group;
      cast_matrix(from.from(0, group), to.from(0, block), part.columns, 1);
    }
  }
  const View& integers = weight_.integers;
  const int64_t per_byte = integers.dtype == ACL_INT4 ? 2 : 1, stride = integers.axes()[1].stride;
  return {integers.data + (integers.offset + part.column * stride + part.k) / per_byte,
          stride / per_byte, scales, part.columns, blocks};
}

void QuantisedProduct::widen_elements(const Part& part, float* scales, float* to) const {
  const View& integers = weight_.integers;
  float* offsets = scales + part.columns;
  std::fill_n(offsets, part.columns, 0.0F);
  for (int64_t i = 0; i < part.depth; ++i) {
    const int64_t k = part.k + i, group = k / weight_.group;
    if (i == 0 || k % weight_.group == 0) {
      cast_matrix(weight_.scales.from(group, part.column), Matrix::of(scales, 0), 1, part.columns);
      if (const auto& given = weight_.offsets)
        cast_matrix(given->from(group, part.column), Matrix::of(offsets, 0), 1, part.columns);
    }
    const int64_t start = integers.offset + k * integers.axes()[0].stride;
    for (int64_t j = 0; j < part.columns; ++j) {
      const int integer =
          integer_at(integers, start + (part.column + j) * integers.axes()[1].stride);
      to[j * part.depth + i] = (static_cast<float>(integer) + offsets[j]) * scales[j];
    }
  }
}

}  // namespace openaclnn::cpu
