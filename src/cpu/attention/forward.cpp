#include <algorithm>
#include <cmath>

#include "cpu/attention/tile.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/temporary.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {
namespace {

// The softmax of a tile's rows over the keys so far, and their weighted values. The weights are
// relative to each row's largest score, and are not yet divided by their sum.
struct RunningSoftmax {
  RunningSoftmax(FloatArena& arena, int64_t rows, int64_t value_width)
      : width(value_width),
        values(arena.take(rows * width)),
        largest(arena.take(rows)),
        sums(arena.take(rows)) {}

  void clear(int64_t rows) const {
    clear_floats(values, rows * width);
    std::fill_n(largest, rows, -INFINITY);
    clear_floats(sums, rows);
  }

  // Makes a row relative to `score` if that is larger. Gives what to take from further scores.
  float raise(int64_t row, float score) const {
    if (score > largest[row]) {
      if (sums[row] != 0) {
        const float factor = std::exp(largest[row] - score);
        sums[row] *= factor;
        attention_kernels().scale(values + row * width, width, factor);
      }
      largest[row] = score;
    }
    return largest[row] == -INFINITY ? 0 : largest[row];
  }

  void merge(const RunningSoftmax& other, int64_t rows) const {
    for (int64_t row = 0; row < rows; ++row) {
      const float factor = std::exp(other.largest[row] - raise(row, other.largest[row]));
      sums[row] += other.sums[row] * factor;
      for (int64_t i = row * width; i < (row + 1) * width; ++i)
        values[i] += other.values[i] * factor;
    }
  }

  int64_t width;
  float* values;
  float* largest;
  float* sums;
};

class ForwardPass {
 public:
  ForwardPass(const Attention& attention, const View& out, const SoftmaxStatistics* statistics)
      : attention_(attention),
        out_(out),
        statistics_(statistics),
        tiling_(attention),
        tiles_(attention.batch() * attention.key_heads() * tiling_.tiles),
        // One token has too few tiles to share out, so its keys are cut as well.
        parts_(
            std::max<int64_t>(std::min(16 / tiles_, attention.keys() / (2 * tiling_.block)), 1)) {}

  void run() const {
    FloatArena softmax_size(nullptr), scratch_size(nullptr);
    softmax_in(softmax_size);
    buffers_in(scratch_size);
    const Parallel loop(tiles_ * parts_, tiling_.cost_of_tile(attention_) / parts_,
                        scratch_size.bytes() + tiling_.gemm_bytes(attention_));
    std::optional<Temporary> of_parts;
    if (parts_ > 1) of_parts.emplace(ACL_UINT8, Extents{tiles_ * parts_, softmax_size.bytes()});
    std::byte* const kept = of_parts ? of_parts->data : nullptr;
    const auto softmax_of_part = [&](int64_t task) {
      FloatArena arena(kept + task * softmax_size.bytes());
      return softmax_in(arena);
    };

    loop.run([&](int64_t first, int64_t end, std::byte* scratch) {
      FloatArena arena(scratch);
      Buffers buffers = buffers_in(arena);
      for (int64_t task = first; task < end; ++task) {
        const QueryTile tile = tile_at(task / parts_);
        if (parts_ > 1) buffers.softmax = softmax_of_part(task);
        attend_part(tile, task % parts_, buffers, arena.rest());
        if (parts_ == 1) finish(tile, buffers.softmax);
      }
    });
    for (int64_t i = 0; parts_ > 1 && i < tiles_; ++i) {
      const QueryTile tile = tile_at(i);
      const RunningSoftmax whole = softmax_of_part(i * parts_);
      for (int64_t part = 1; part < parts_; ++part)
        whole.merge(softmax_of_part(i * parts_ + part), tile.rows());
      finish(tile, whole);
    }
  }

 private:
  struct Buffers {
    float* queries;
    float* scores;
    RunningSoftmax softmax;
  };

  RunningSoftmax softmax_in(FloatArena& arena) const {
    return {arena, tiling_.tile_rows, attention_.value_width()};
  }

  Buffers buffers_in(FloatArena& arena) const {
    return {arena.take(tiling_.tile_rows * attention_.width()),
            arena.take(tiling_.tile_rows * tiling_.block), softmax_in(arena)};
  }

  // Under a causal mask the last tiles take longest, so they go first.
  QueryTile tile_at(int64_t i) const {
    return {attention_, tiling_, i / tiling_.tiles, tiling_.tiles - 1 - i % tiling_.tiles};
  }

  void attend_part(const QueryTile& tile, int64_t part, const Buffers& buffers,
                   std::byte* scratch) const {
    const AttentionKernels& kernels = attention_kernels();
    const RunningSoftmax& softmax = buffers.softmax;
    const int64_t block = tiling_.block;
    const int64_t share = round_up(divide_up(attention_.keys(), parts_), block);
    const int64_t end = std::min(tile.end_key(), (part + 1) * share);
    tile.read(attention_.query, buffers.queries);
    softmax.clear(tile.rows());
    for (int64_t key = std::max(tile.first_key(), part * share); key < end; key += block) {
      const int64_t count =
          tile.score(buffers.queries, key, std::min(block, end - key), buffers.scores, scratch);
      if (count == 0) continue;
      for (int64_t row = 0; row < tile.rows(); ++row) {
        float* scores = buffers.scores + row * block;
        const float shift = softmax.raise(row, kernels.largest(scores, count));
        softmax.sums[row] += kernels.exponentiate(scores, count, shift, 1);
        tile.drop(scores, row, key, count);
      }
      gemm<float>(
          {tile.rows(), softmax.width, count, Matrix::of(buffers.scores, block),
           tile.from_key(attention_.value, key), Matrix::of(softmax.values, softmax.width), 1, 1},
          scratch);
    }
  }

  void finish(const QueryTile& tile, const RunningSoftmax& softmax) const {
    for (int64_t row = 0; row < tile.rows(); ++row) {
      const float sum = softmax.sums[row];
      if (sum != 0)
        attention_kernels().scale(softmax.values + row * softmax.width, softmax.width, 1 / sum);
      if (statistics_ == nullptr) continue;
      const int64_t at = tile.index_of(row) * SoftmaxStatistics::kCopies;
      std::fill_n(statistics_->largest + at, SoftmaxStatistics::kCopies, softmax.largest[row]);
      std::fill_n(statistics_->sums + at, SoftmaxStatistics::kCopies, sum);
    }
    tile.write(softmax.values, out_);
  }

  const Attention& attention_;
  const View& out_;
  const SoftmaxStatistics* statistics_;
  AttentionTiling tiling_;
  int64_t tiles_;
  int64_t parts_;
};

}  // namespace

void attend(const Attention& attention, const View& out, const SoftmaxStatistics* statistics) {
  ForwardPass(attention, out, statistics).run();
}

}  // namespace openaclnn::cpu
