// Scaled dot-product attention and its gradient, a block of scores at a time (FlashAttention).
#pragma once

#include <optional>

#include "core/subview.h"

namespace openaclnn::cpu {

// Every view is [batch, heads, sequence, width], of any strides and float type. No width is 0.
// Each head of `key` and `value` serves as many adjacent heads of `query`.
struct Attention {
  static constexpr int64_t kUnlimited = int64_t{1} << 61;

  int64_t batch() const { return query.axes()[0].extent; }
  int64_t heads() const { return query.axes()[1].extent; }
  int64_t queries() const { return query.axes()[2].extent; }
  int64_t width() const { return query.axes()[3].extent; }
  int64_t key_heads() const { return key.axes()[1].extent; }
  int64_t keys() const { return key.axes()[2].extent; }
  int64_t value_width() const { return value.axes()[3].extent; }
  int64_t group() const { return heads() / key_heads(); }

  Subview query;
  Subview key;
  Subview value;
  float scale;
  // [batch, heads, queries, keys]. A float is added to the scaled score. In BOOL, true excludes.
  std::optional<Subview> mask = {};
  // Query i sees the keys from i - before to i + after.
  int64_t before = kUnlimited;
  int64_t after = kUnlimited;
  // For dropout: a bit for each score, in row-major order from the lowest, and the factor of those
  // whose bit is 1.
  const std::byte* kept = nullptr;
  float kept_factor = 1;
};

// What the gradient needs of each row's softmax: the largest score, and the sum of the exponentials
// once that is taken away. Both are [batch, heads, queries, kCopies].
struct SoftmaxStatistics {
  static constexpr int64_t kCopies = 8;

  float* largest;
  float* sums;
};

struct AttentionGradients {
  const View& query;
  const View& key;
  const View& value;
};

// A query that sees no key gets zeros. In both, the outputs meet nothing else and are not all
// empty, and nothing has been written if it throws std::bad_alloc.
void attend(const Attention& attention, const View& out, const SoftmaxStatistics* statistics);
void attend_backward(const Attention& attention, const View& out, const View& out_gradient,
                     const SoftmaxStatistics& statistics, const AttentionGradients& gradients);

}  // namespace openaclnn::cpu
