// Where PyTorch's CPU kernels put equal elements, unless they are asked to be stable. That follows
// from the steps of their algorithms, so these take the same steps. Each rearranges a whole row,
// which starts in the order of its positions.
#pragma once

#include <cstdint>
#include <span>

namespace openaclnn::cpu {

struct RankedElement {
  int64_t key;
  int64_t position;

  bool operator<(const RankedElement& other) const {
    return key != other.key ? key < other.key : position < other.position;
  }
};

void unstable_sort(std::span<RankedElement> row);

// Brings the first `k` to the front, in order. `k` is from 1 to the length.
void unstable_sort_first(std::span<RankedElement> row, int64_t k);

// Brings to `row[n]` an element that a sort could put there.
void unstable_select(std::span<RankedElement> row, int64_t n);

}  // namespace openaclnn::cpu
