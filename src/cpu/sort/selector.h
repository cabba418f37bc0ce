// Chooses positions in a row by the order of its elements, as sorts, maxima and medians all do.
#pragma once

#include "cpu/sort/keys.h"

namespace openaclnn::cpu {

// Equal elements are in the order of their positions, except where it is not stable.
struct Selector {
  enum Rule : uint8_t {
    first,
    first_so_far,  // For each position. Of equal elements, it takes the latest.
    first_k,
    all,
    kth,  // From 1. It is never stable.
    median,  // The lower of two. With any NaN, the first of those.
    median_of_numbers,
  };

  // For a row of this length: how many positions it chooses, and what Parallel needs to know.
  int64_t count(int64_t length) const;
  int64_t cost(int64_t length) const;
  int64_t scratch_bytes(int64_t length) const;

  // The row is not empty, and `k` is from 1 to its length. `keys` is for `order`.
  void choose(const SortKeys& keys, const std::byte* row, int64_t length, int64_t* positions,
              std::byte* scratch) const;

  Rule rule;
  SortOrder order = SortOrder::ascending;
  int64_t k = 0;
  bool is_stable = true;  // Or else `first_k` and `all` order ties as in unstable.h.
};

}  // namespace openaclnn::cpu
