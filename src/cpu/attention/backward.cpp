// Each block's probabilities are computed again, from the statistics of the forward pass. A task is
// a key head with all of its queries, so no two tasks add to the same gradient.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/extents.h"
#include "cpu/attention/tile.h"
#include "cpu/dense/parallel.h"

namespace openaclnn::cpu {
namespace {

struct BackwardBuffers {
  BackwardBuffers(FloatArena& arena, const Attention& a, const AttentionTiling& tiling)
      : queries(arena.take(tiling.tile_rows * a.width())),
        outs(arena.take(tiling.tile_rows * a.value_width())),
        d_outs(arena.take(tiling.tile_rows * a.value_width())),
        means(arena.take(tiling.tile_rows)),
        probabilities(arena.take(tiling.tile_rows * tiling.block)),
        d_scores(arena.take(tiling.tile_rows * tiling.block)),
        d_queries(arena.take(tiling.tile_rows * a.width())),
        d_keys(arena.take(a.keys() * a.width())),
        d_values(arena.take(a.keys() * a.value_width())) {}

  float* queries;
  float* outs;
  float* d_outs;
  float* means;  // Of each row's gradients of probabilities, weighted by those.
  float* probabilities;
  float* d_scores;
  float* d_queries;
  float* d_keys;
  float* d_values;
};

struct BackwardPass {
  void differentiate_group(int64_t group) const {
    clear_floats(buffers.d_keys, a.keys() * a.width());
    clear_floats(buffers.d_values, a.keys() * a.value_width());
    for (int64_t tile = 0; tile < tiling.tiles; ++tile)
      differentiate_tile({a, tiling, group, tile});
    if (a.keys() == 0) return;
    const auto write = [&](const float* from, const View& to, int64_t width) {
      cast_matrix(Matrix::of(from, width),
                  sequence_of(to, group / a.key_heads(), group % a.key_heads()), a.keys(), width);
    };
    write(buffers.d_keys, gradients.key, a.width());
    write(buffers.d_values, gradients.value, a.value_width());
  }

  void differentiate_tile(const QueryTile& tile) const {
    tile.read(a.query, buffers.queries);
    tile.read(out, buffers.outs);
    tile.read(out_gradient, buffers.d_outs);
    const int64_t width = a.value_width();
    for (int64_t row = 0; row < tile.rows(); ++row) {
      const float* values = buffers.outs + row * width;
      // Unlike inner_product it may keep several sums, and so need not wait for each addition.
      buffers.means[row] =
          std::transform_reduce(values, values + width, buffers.d_outs + row * width, 0.0F);
    }
    clear_floats(buffers.d_queries, tile.rows() * a.width());
    const int64_t end = tile.end_key();
    for (int64_t key = tile.first_key(); key < end; key += tiling.block) {
      const int64_t count = tile.score(buffers.queries, key, std::min(tiling.block, end - key),
                                       buffers.probabilities, scratch);
      if (count > 0) differentiate_block(tile, key, count);
    }
    tile.write(buffers.d_queries, gradients.query);
  }

  void differentiate_block(const QueryTile& tile, int64_t key, int64_t count) const {
    const AttentionKernels& kernels = attention_kernels();
    const int64_t rows = tile.rows(), width = a.width(), value_width = a.value_width();
    const Matrix probabilities = Matrix::of(buffers.probabilities, tiling.block);
    const Matrix d_scores = Matrix::of(buffers.d_scores, tiling.block);
    const Matrix d_outs = Matrix::of(buffers.d_outs, value_width);

    gemm<float>(
        {rows, count, value_width, d_outs, tile.from_key(a.value, key).transposed(), d_scores},
        scratch);
    for (int64_t row = 0; row < rows; ++row) {
      float* weights = buffers.probabilities + row * tiling.block;
      float* d_weights = buffers.d_scores + row * tiling.block;
      clear_floats(d_weights + count, -count & (kScoreStep - 1));
      const int64_t at = tile.index_of(row) * SoftmaxStatistics::kCopies;
      const float sum = statistics.sums[at];
      kernels.exponentiate(weights, count, sum == 0 ? 0 : statistics.largest[at],
                           sum == 0 ? 0 : 1 / sum);
      tile.drop(d_weights, row, key, count);
      kernels.through_softmax(d_weights, weights, count, buffers.means[row]);
      tile.drop(weights, row, key, count);
    }
    gemm<float>({count, value_width, rows, probabilities.transposed(), d_outs,
                 Matrix::of(buffers.d_values, value_width).from(key, 0), 1, 1},
                scratch);
    gemm<float>({count, width, rows, d_scores.transposed(), Matrix::of(buffers.queries, width),
                 Matrix::of(buffers.d_keys, width).from(key, 0), a.scale, 1},
                scratch);
    gemm<float>({rows, width, count, d_scores, tile.from_key(a.key, key),
                 Matrix::of(buffers.d_queries, width), a.scale, 1},
                scratch);
  }

  const Attention& a;
  const AttentionTiling& tiling;
  const View& out;
  const View& out_gradient;
  const SoftmaxStatistics& statistics;
  const AttentionGradients& gradients;
  BackwardBuffers buffers;
  std::byte* scratch;
};

}  // namespace

void attend_backward(const Attention& attention, const View& out, const View& out_gradient,
                     const SoftmaxStatistics& statistics, const AttentionGradients& gradients) {
  const AttentionTiling tiling(attention);
  FloatArena size(nullptr);
  [[maybe_unused]] const BackwardBuffers measured(size, attention, tiling);
  const Parallel loop(
      attention.batch() * attention.key_heads(),
      saturating_product(std::array{tiling.cost_of_tile(attention), 2 * tiling.tiles + 1}),
      size.bytes() + tiling.gemm_bytes(attention));
  loop.run([&](int64_t first, int64_t end, std::byte* scratch) {
    FloatArena arena(scratch);
    const BackwardBuffers buffers(arena, attention, tiling);
    const BackwardPass pass = {attention,  tiling,    out,     out_gradient,
                               statistics, gradients, buffers, arena.rest()};
    for (int64_t group = first; group < end; ++group) pass.differentiate_group(group);
  });
}

}  // namespace openaclnn::cpu
