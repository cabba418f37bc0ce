// Queries that share their keys, and their scores against a block of those.
#pragma once

#include <cstring>
#include <utility>

#include "cpu/attention/attention.h"
#include "cpu/attention/rows.h"
#include "cpu/matmul/gemm.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {

// How the scores of each key head are cut. Its rows are the queries of all heads of its group, with
// the head changing fastest: so one token's heads read the keys once, together.
struct AttentionTiling {
  explicit AttentionTiling(const Attention& attention);

  // For one tile against all keys, as Parallel counts it.
  int64_t cost_of_tile(const Attention& attention) const;
  int64_t gemm_bytes(const Attention& attention) const;

  int64_t rows;  // Of a whole group.
  int64_t tile_rows;
  int64_t tiles;
  int64_t block;  // The most keys at once, and the pitch of their scores.
};

// Hands out scratch memory, or with nullptr only measures it.
class FloatArena {
 public:
  explicit FloatArena(std::byte* start) : start_(start) {}

  float* take(int64_t count) {
    const int64_t at = std::exchange(bytes_, bytes_ + divide_up(count, 16) * 64);
    return start_ != nullptr ? reinterpret_cast<float*>(start_ + at) : nullptr;
  }
  int64_t bytes() const { return bytes_; }
  std::byte* rest() const { return start_ + bytes_; }

 private:
  std::byte* start_;
  int64_t bytes_ = 0;
};

inline void clear_floats(float* floats, int64_t count) {
  std::memset(floats, 0, static_cast<size_t>(count) * sizeof(float));
}

// The sequence of one head of a [batch, heads, sequence, width].
Matrix sequence_of(const View& view, int64_t batch, int64_t head);

class QueryTile {
 public:
  // `group` counts the key heads of the whole batch.
  QueryTile(const Attention& attention, const AttentionTiling& tiling, int64_t group, int64_t tile);

  int64_t rows() const { return rows_; }
  // The keys that the band lets any of its rows see.
  int64_t first_key() const;
  int64_t end_key() const;
  // From a key on, for a view shaped like the keys or the values.
  Matrix from_key(const View& view, int64_t key) const;
  // The position of a row in [batch, heads, queries].
  int64_t index_of(int64_t row) const;

  // Between its rows of a view shaped like the queries, and row-major floats.
  void read(const View& view, float* to) const;
  void write(const float* from, const View& view) const;

  // Writes the masked scores of `count` keys from `key` on, with -inf up to the end of a step. It
  // leaves out last keys that the mask hides from every row, and tells how many remain.
  int64_t score(const float* queries, int64_t key, int64_t count, float* scores,
                std::byte* scratch) const;
  // Applies dropout, if there is any, to a row of a block.
  void drop(float* scores, int64_t row, int64_t key, int64_t count) const;

 private:
  int64_t head_of(int64_t row) const { return key_head_ * group_ + (first_row_ + row) % group_; }
  int64_t query_of(int64_t row) const { return (first_row_ + row) / group_; }
  Matrix row_of(const View& view, int64_t row) const;
  int64_t read_mask(const View& mask, int64_t key, int64_t count, float* scores) const;

  const Attention& attention_;
  int64_t pitch_;
  int64_t group_;
  int64_t batch_;
  int64_t key_head_;
  int64_t first_row_;
  int64_t rows_;
};

}  // namespace openaclnn::cpu
