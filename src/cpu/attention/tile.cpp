#include "cpu/attention/tile.h"

#include <algorithm>
#include <cmath>

#include "core/extents.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {

AttentionTiling::AttentionTiling(const Attention& attention)
    : rows(attention.queries() * attention.group()),
      // Tall tiles pack the keys less often, and low ones follow a causal mask more closely.
      tile_rows(std::clamp<int64_t>(rows, 1, rows < 512 ? 64 : 128)),
      tiles(divide_up(rows, tile_rows)),
      block(round_up(std::clamp<int64_t>(attention.keys(), 1, 256), kScoreStep)) {}

int64_t AttentionTiling::cost_of_tile(const Attention& attention) const {
  return saturating_product(std::array{tile_rows / 2 + 4, attention.keys() + 4,
                                       attention.width() + attention.value_width() + 32});
}

int64_t AttentionTiling::gemm_bytes(const Attention& attention) const {
  const int64_t longest = std::max({tile_rows, block, attention.width(), attention.value_width()});
  return gemm_scratch_bytes<float>(longest, longest, longest);
}

Matrix sequence_of(const View& view, int64_t batch, int64_t head) {
  return Matrix::of(view).skip(batch * view.axes()[0].stride + head * view.axes()[1].stride);
}

QueryTile::QueryTile(const Attention& attention, const AttentionTiling& tiling, int64_t group,
                     int64_t tile)
    : attention_(attention),
      pitch_(tiling.block),
      group_(attention.group()),
      batch_(group / attention.key_heads()),
      key_head_(group % attention.key_heads()),
      first_row_(tile * tiling.tile_rows),
      rows_(std::min(tiling.tile_rows, tiling.rows - first_row_)) {}

int64_t QueryTile::first_key() const {
  return std::clamp<int64_t>(query_of(0) - attention_.before, 0, attention_.keys());
}

int64_t QueryTile::end_key() const {
  return std::clamp<int64_t>(query_of(rows_ - 1) + attention_.after + 1, 0, attention_.keys());
}

Matrix QueryTile::from_key(const View& view, int64_t key) const {
  return sequence_of(view, batch_, key_head_).from(key, 0);
}

int64_t QueryTile::index_of(int64_t row) const {
  return (batch_ * attention_.heads() + head_of(row)) * attention_.queries() + query_of(row);
}

Matrix QueryTile::row_of(const View& view, int64_t row) const {
  return sequence_of(view, batch_, head_of(row)).from(query_of(row), 0);
}

void QueryTile::read(const View& view, float* to) const {
  const int64_t width = view.axes()[3].extent;
  for (int64_t row = 0; row < std::min(group_, rows_); ++row) {
    cast_matrix(row_of(view, row), Matrix::of(to + row * width, group_ * width),
                divide_up(rows_ - row, group_), width);
  }
}

void QueryTile::write(const float* from, const View& view) const {
  const int64_t width = view.axes()[3].extent;
  for (int64_t row = 0; row < std::min(group_, rows_); ++row) {
    cast_matrix(Matrix::of(from + row * width, group_ * width), row_of(view, row),
                divide_up(rows_ - row, group_), width);
  }
}

int64_t QueryTile::read_mask(const View& mask, int64_t key, int64_t count, float* scores) const {
  const AttentionKernels& kernels = attention_kernels();
  int64_t visible = 0;
  // Later queries tend to see more, which shortens the search for the others.
  for (int64_t row = rows_; row-- > 0;) {
    const Matrix from = row_of(mask, row).from(0, key);
    float* to = scores + row * pitch_;
    if (mask.dtype == ACL_BOOL) {
      kernels.exclude(to, count, from.data, from.column_stride);
    } else {
      cast_matrix(from, Matrix::of(to, 0), 1, count);
    }
    int64_t end = count;
    while (end > visible && to[end - 1] == -INFINITY) --end;
    visible = end;
  }
  return visible;
}

int64_t QueryTile::score(const float* queries, int64_t key, int64_t count, float* scores,
                         std::byte* scratch) const {
  const Attention& a = attention_;
  if (a.mask) count = read_mask(*a.mask, key, count, scores);
  if (count == 0) return 0;
  gemm<float>(
      {rows_, count, a.width(), Matrix::of(queries, a.width()), from_key(a.key, key).transposed(),
       Matrix::of(scores, pitch_), a.scale, a.mask ? 1.0F : 0.0F},
      scratch);
  const auto fill = attention_kernels().fill;
  const int64_t padded = round_up(count, kScoreStep);
  for (int64_t row = 0; row < rows_; ++row) {
    const int64_t diagonal = query_of(row) - key;
    float* start = scores + row * pitch_;
    fill(start, start + std::clamp<int64_t>(diagonal - a.before, 0, count), -INFINITY);
    fill(start + std::clamp<int64_t>(diagonal + a.after + 1, 0, count), start + padded, -INFINITY);
  }
  return count;
}

void QueryTile::drop(float* scores, int64_t row, int64_t key, int64_t count) const {
  if (attention_.kept == nullptr) return;
  attention_kernels().drop(scores, count, attention_.kept, index_of(row) * attention_.keys() + key,
                           attention_.kept_factor);
}

}  // namespace openaclnn::cpu
