#include "cpu/matmul/product.h"

#include <algorithm>
#include <utility>

#include "core/extents.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {
namespace {

// The stride along an axis, counted from the end, once the view is broadcast.
int64_t stride_from_end(const View& view, size_t position) {
  if (position >= view.rank || view.empty()) return 0;
  const Axis& axis = view.axes()[view.rank - 1 - position];
  return axis.extent == 1 ? 0 : axis.stride;
}

Matrix first_matrix(const View& view) {
  return {view.empty() ? nullptr : view.first(), view.dtype, stride_from_end(view, 1),
          stride_from_end(view, 0)};
}

// The size of equal pieces of at most `most`, rounded up to a multiple of `unit`.
int64_t even_piece(int64_t count, int64_t most, int64_t unit) {
  return std::min(count, round_up(divide_up(count, divide_up(count, most)), unit));
}

}  // namespace

ProductLayout::ProductLayout(const View& a, const View& b, const View& out, const View& addend) {
  if (out.empty()) return;
  first_ = {first_matrix(a), first_matrix(b), first_matrix(out), first_matrix(addend)};
  rows = out.axes()[out.rank - 2].extent;
  columns = out.axes().back().extent;
  depth = a.axes().back().extent;
  matrices = 1;
  for (size_t i = 2; i < out.rank; ++i) {
    const BatchAxis axis = {out.axes()[out.rank - 1 - i].extent, stride_from_end(a, i),
                            stride_from_end(b, i), stride_from_end(out, i),
                            stride_from_end(addend, i)};
    if (axis.extent == 1 || join_rows(axis)) continue;
    batch_[batch_rank_++] = axis;
    matrices *= axis.extent;
  }
  if (is_better_transposed(rows, columns)) transpose();
  cut();
}

// Matrices that share `b` are one taller matrix if their rows are evenly spaced. That reads it
// once.
bool ProductLayout::join_rows(const BatchAxis& axis) {
  if (axis.b != 0) return false;
  if (rows == 1) {
    first_.a.row_stride = axis.a;
    first_.out.row_stride = axis.out;
    first_.addend.row_stride = axis.addend;
  } else if (axis.a != rows * first_.a.row_stride || axis.out != rows * first_.out.row_stride ||
             axis.addend != rows * first_.addend.row_stride) {
    return false;
  }
  rows *= axis.extent;
  return true;
}

void ProductLayout::transpose() {
  std::swap(rows, columns);
  first_ = {first_.b.transposed(), first_.a.transposed(), first_.out.transposed(),
            first_.addend.transposed()};
  for (BatchAxis& axis : std::span(batch_).first(batch_rank_)) std::swap(axis.a, axis.b);
}

// Only the shape and the strides decide, so the bits are the same for every thread count.
void ProductLayout::cut() {
  constexpr int64_t kEnoughTasks = 16;
  constexpr int64_t kLeastWork = 512 << 10;
  // With few rows the time goes into reading `b`, which is slower if its rows are cut short.
  const bool is_thin = rows <= 8;
  const bool streams_b = is_thin && columns > 1 && first_.b.column_stride == 1;
  constexpr int64_t kLongRun = 4096;
  part_depth = depth;
  tile_rows = even_piece(rows, kGemmRows, 8);
  tile_columns = even_piece(columns, streams_b ? kLongRun : kGemmColumns, kGemmStrip);

  // Each tile packs its own operands, so small tiles are only for lack of others.
  while (!streams_b && tiles() < kEnoughTasks && work_of_tile() >= 2 * kLeastWork &&
         std::max(tile_rows, tile_columns) > (is_thin || tiles() < 4 ? 96 : 192)) {
    if (tile_rows >= tile_columns) {
      tile_rows = even_piece(rows, tile_rows / 2 + 4, 8);
    } else {
      tile_columns = even_piece(columns, divide_up(tile_columns, 2), kGemmStrip);
    }
  }

  const int64_t wanted = std::min(
      {kEnoughTasks / tiles(), work_of_tile() / kLeastWork, depth / (is_thin ? 128 : 2048)});
  if (wanted < 2) return;
  part_depth = even_piece(depth, divide_up(depth, wanted), 64);
  parts = divide_up(depth, part_depth);
}

int64_t ProductLayout::tiles() const {
  return matrices * divide_up(rows, tile_rows) * divide_up(columns, tile_columns);
}

int64_t ProductLayout::work_of_tile() const {
  constexpr int64_t kPerElement = 8;
  const int64_t per_step = tile_rows * tile_columns + kPerElement * (tile_rows + tile_columns);
  return saturating_product(std::array{per_step, std::max(part_depth, kPerElement)});
}

ProductLayout::Operands ProductLayout::operands_of(int64_t matrix) const {
  Operands at = first_;
  for (const BatchAxis& axis : std::span(batch_).first(batch_rank_)) {
    const int64_t i = matrix % axis.extent;
    matrix /= axis.extent;
    at = {at.a.skip(i * axis.a), at.b.skip(i * axis.b), at.out.skip(i * axis.out),
          at.addend.skip(i * axis.addend)};
  }
  return at;
}

template <class T>
Product<T>::Product(const View& a, const View& b, const View& out, T alpha, T beta,
                    const View* addend)
    : layout_(a, b, out, addend != nullptr ? *addend : out),
      alpha_(alpha),
      beta_(beta),
      tiles_(layout_.tiles() * layout_.parts, layout_.work_of_tile() / 2,
             gemm_scratch_bytes<T>(layout_.tile_rows, layout_.tile_columns, layout_.part_depth)) {
  const ProductLayout& l = layout_;
  if (l.parts == 1) return;
  partial_sums_.emplace(kTypeOf<T>, Extents{l.matrices, l.rows, l.parts, l.columns});
  rows_.emplace(l.matrices * l.rows, l.parts * l.columns * int64_t{sizeof(T)},
                gemm_scratch_bytes<T>(1, l.columns, l.parts));
}

template <class T>
void Product<T>::run() const {
  tiles_.run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t task = first; task < end; ++task) multiply_tile(task, scratch);
  });
  if (!rows_) return;
  rows_->run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t row = first; row < end; ++row) add_parts(row, scratch);
  });
}

template <class T>
void Product<T>::multiply_tile(int64_t task, std::byte* scratch) const {
  const ProductLayout& l = layout_;
  const auto take = [&task](int64_t count) {
    return count == 1 ? 0 : std::exchange(task, task / count) % count;
  };
  const int64_t part = take(l.parts), k = part * l.part_depth;
  const int64_t column = take(divide_up(l.columns, l.tile_columns)) * l.tile_columns;
  const int64_t row = take(divide_up(l.rows, l.tile_rows)) * l.tile_rows;
  const ProductLayout::Operands at = l.operands_of(task);
  Gemm<T> tile = {std::min(l.tile_rows, l.rows - row),
                  std::min(l.tile_columns, l.columns - column),
                  std::min(l.part_depth, l.depth - k),
                  at.a.from(row, k),
                  at.b.from(k, column),
                  at.out.from(row, column),
                  alpha_,
                  beta_,
                  at.addend.from(row, column)};
  if (partial_sums_) {
    const T* sums = partial_sums_->template elements<T>() + part * l.columns;
    tile.out = Matrix::of(sums, l.parts * l.columns).from(task * l.rows + row, column);
    tile.beta = 0;
  }
  gemm(tile, scratch);
}

// A row of ones times the parts is their sum.
template <class T>
void Product<T>::add_parts(int64_t row, std::byte* scratch) const {
  const ProductLayout& l = layout_;
  const ProductLayout::Operands at = l.operands_of(row / l.rows);
  const T one = 1;
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it is made together with rows_.
  const T* sums = partial_sums_->template elements<T>() + row * l.parts * l.columns;
  gemm<T>({1, l.columns, l.parts, Matrix::of(&one, 0, 0), Matrix::of(sums, l.columns),
           at.out.from(row % l.rows, 0), 1, beta_, at.addend.from(row % l.rows, 0)},
          scratch);
}

template class Product<float>;
template class Product<double>;
template class Product<uint64_t>;

}  // namespace openaclnn::cpu
