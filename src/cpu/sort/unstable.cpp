#include "cpu/sort/unstable.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace openaclnn::cpu {
namespace {

constexpr auto kByKey = [](const RankedElement& a, const RankedElement& b) {
  return a.key < b.key;
};

void order_pair(RankedElement& low, RankedElement& high) {
  if (high.key < low.key) std::swap(low, high);
}

// Hoare's partition of three or more elements, around the median of the first, the middle and the
// last. Returns those that are then in their final places: the pivot, and at most one equal.
std::span<RankedElement> partition_by_median(RankedElement* first, RankedElement* last) {
  std::swap(first[1], first[(last - first) / 2]);
  order_pair(first[1], *last);
  order_pair(*first, *last);
  order_pair(first[1], *first);

  const int64_t pivot = first->key;
  RankedElement* up = first + 2;
  RankedElement* down = last - 1;
  for (;; std::swap(*up++, *down--)) {
    while (up->key < pivot) ++up;
    while (down->key > pivot) --down;
    if (down < up) break;
  }
  std::swap(*first, *down);
  return {down, up};
}

}  // namespace

void unstable_sort(std::span<RankedElement> row) { std::sort(row.begin(), row.end(), kByKey); }

void unstable_sort_first(std::span<RankedElement> row, int64_t k) {
  if (k <= std::ssize(row) / 64) {
    std::partial_sort(row.begin(), row.begin() + k, row.end(), kByKey);
  } else {
    std::nth_element(row.begin(), row.begin() + (k - 1), row.end(), kByKey);
    unstable_sort(row.first(static_cast<size_t>(k - 1)));
  }
}

void unstable_select(std::span<RankedElement> row, int64_t n) {
  RankedElement* const wanted = row.data() + n;
  RankedElement* first = row.data();
  RankedElement* last = &row.back();
  // A row that defeats the choice of pivots would take quadratic time.
  for (auto rounds = 8 * std::bit_width(row.size()); last - first > 1; --rounds) {
    if (rounds == 0) {
      std::nth_element(first, wanted, last + 1, kByKey);
      return;
    }
    const std::span<RankedElement> placed = partition_by_median(first, last);
    if (wanted < placed.data()) {
      last = placed.data() - 1;
    } else if (wanted > &placed.back()) {
      first = &placed.back() + 1;
    } else {
      return;
    }
  }
  order_pair(*first, *last);
}

}  // namespace openaclnn::cpu
