#include "cpu/sort/selector.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/extents.h"
#include "cpu/sort/unstable.h"

namespace openaclnn::cpu {
namespace {

// Keys are made for so many elements at a time. A search skips whole blocks by their least key.
constexpr int64_t kKeyBlock = 128;

class KeyedRow {
 public:
  KeyedRow(const SortKeys& keys, const std::byte* elements, int64_t length)
      : keys_(keys), elements_(elements), length_(length) {}

  int64_t length() const { return length_; }
  bool is_nan(int64_t key) const { return keys_.is_nan(key); }

  int64_t least_key(int64_t start, int64_t most) const {
    return keys_.least(at(start), std::min(most, length_ - start));
  }

  // Calls `visit(key, position)` for the block at `start`.
  template <class Visit>
  void visit_block(int64_t start, Visit visit) const {
    std::array<int64_t, kKeyBlock> block;
    const int64_t count = std::min(kKeyBlock, length_ - start);
    keys_.make(at(start), count, block.data());
    for (int64_t i = 0; i < count; ++i) visit(block[static_cast<size_t>(i)], start + i);
  }

  template <class Visit>
  void visit_all(Visit visit) const {
    for (int64_t start = 0; start < length_; start += kKeyBlock) visit_block(start, visit);
  }

  std::span<RankedElement> rank_all(RankedElement* ranked) const {
    visit_all([ranked](int64_t key, int64_t position) { ranked[position] = {key, position}; });
    return {ranked, static_cast<size_t>(length_)};
  }

 private:
  const std::byte* at(int64_t position) const {
    return elements_ + position * keys_.element_size();
  }

  const SortKeys& keys_;
  const std::byte* elements_;
  int64_t length_;
};

// The start of the first piece that has the least key, of those from `start` up to `end`.
int64_t find_best_piece(const KeyedRow& row, int64_t start, int64_t end, int64_t piece) {
  if (end - start <= piece) return start;
  RankedElement best{INT64_MAX, start};
  for (; start < end; start += piece) best = std::min(best, {row.least_key(start, piece), start});
  return best.position;
}

int64_t find_first(const KeyedRow& row) {
  constexpr int64_t kSpan = 8 * kKeyBlock;
  const int64_t span = find_best_piece(row, 0, row.length(), kSpan);
  const int64_t block = find_best_piece(row, span, std::min(span + kSpan, row.length()), kKeyBlock);
  RankedElement best{INT64_MAX, block};
  row.visit_block(block, [&best](int64_t key, int64_t position) {
    best.position = key < best.key ? position : best.position;
    best.key = std::min(key, best.key);
  });
  return best.position;
}

void find_firsts_so_far(const KeyedRow& row, int64_t* positions) {
  RankedElement best{INT64_MAX, 0};
  row.visit_all([&](int64_t key, int64_t position) {
    if (key <= best.key) best = {key, position};
    positions[position] = best.position;
  });
}

int64_t find_nth(RankedElement* ranked, int64_t length, int64_t n) {
  std::nth_element(ranked, ranked + n, ranked + length);
  return ranked[n].position;
}

int64_t find_median(const KeyedRow& row, bool skips_nan, RankedElement* ranked) {
  const int64_t length = row.length();
  row.rank_all(ranked);
  const int64_t numbers = std::count_if(
      ranked, ranked + length, [&row](const RankedElement& each) { return !row.is_nan(each.key); });
  const bool is_nan = skips_nan ? numbers == 0 : numbers < length;
  return find_nth(ranked, length, is_nan ? numbers : (numbers - 1) / 2);
}

// Gathers candidates. Whenever it has twice too many it drops the worse, which tightens the bound
// on those to come. Returns them in order.
const RankedElement* sort_first_few(const KeyedRow& row, int64_t k, RankedElement* candidates) {
  int64_t count = 0;
  int64_t bound = INT64_MAX;  // The greatest key that a further candidate may have.
  for (int64_t start = 0; start < row.length(); start += kKeyBlock) {
    if (bound < INT64_MAX && row.least_key(start, kKeyBlock) > bound) continue;
    row.visit_block(start, [&](int64_t key, int64_t position) {
      candidates[count] = {key, position};
      count += key <= bound ? 1 : 0;
    });
    if (count < 2 * k) continue;
    find_nth(candidates, std::exchange(count, k), k - 1);
    if (candidates[k - 1].key == INT64_MIN) break;
    bound = candidates[k - 1].key - 1;
  }
  if (count > k) find_nth(candidates, count, k - 1);
  std::sort(candidates, candidates + k);
  return candidates;
}

// From the lowest digit up, which is stable. Only the digits that span the keys take a pass.
const RankedElement* radix_sort(const KeyedRow& row, RankedElement* from) {
  const int64_t length = row.length();
  RankedElement* to = from + length;
  const auto least = static_cast<uint64_t>(row.least_key(0, length));
  uint64_t varying = 0;
  row.visit_all([&](int64_t key, int64_t position) {
    const uint64_t distance = static_cast<uint64_t>(key) - least;
    from[position] = {static_cast<int64_t>(distance), position};
    varying |= distance;
  });

  constexpr int kDigitBits = 8;
  constexpr uint64_t kDigitMask = (1U << kDigitBits) - 1;
  for (int shift = 0; shift < 64; shift += kDigitBits) {
    if ((varying >> shift & kDigitMask) == 0) continue;
    const auto digit = [shift](const RankedElement& each) {
      return static_cast<uint64_t>(each.key) >> shift & kDigitMask;
    };
    std::array<int64_t, kDigitMask + 1> places{};
    for (int64_t i = 0; i < length; ++i) ++places[digit(from[i])];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), int64_t{0});
    for (int64_t i = 0; i < length; ++i) to[places[digit(from[i])]++] = from[i];
    std::swap(from, to);
  }
  return from;
}

bool is_worth_radix_sort(int64_t length, int64_t k) { return k >= 64 && k >= length / 16; }

// One more than is chosen shows whether the last of those has an equal that was left out.
int64_t count_to_sort(const Selector& selector, int64_t length) {
  const int64_t count = selector.count(length);
  return selector.is_stable || count == length ? count : count + 1;
}

// The stable sorts are the faster, and without ties there is only one answer.
const RankedElement* sort_chosen(const Selector& selector, const KeyedRow& row,
                                 RankedElement* scratch) {
  const int64_t count = count_to_sort(selector, row.length());
  const RankedElement* const sorted = is_worth_radix_sort(row.length(), count)
                                          ? radix_sort(row, scratch)
                                          : sort_first_few(row, count, scratch);
  const auto is_tie = [](const RankedElement& a, const RankedElement& b) { return a.key == b.key; };
  if (selector.is_stable || std::adjacent_find(sorted, sorted + count, is_tie) == sorted + count)
    return sorted;
  if (selector.rule == Selector::all) {
    unstable_sort(row.rank_all(scratch));
  } else {
    unstable_sort_first(row.rank_all(scratch), selector.k);
  }
  return scratch;
}

}  // namespace

int64_t Selector::count(int64_t length) const {
  if (rule == first_k) return k;
  return rule == all || rule == first_so_far ? length : 1;
}

int64_t Selector::cost(int64_t length) const {
  constexpr int64_t kPerRow = 256;
  const bool skips_blocks = rule == first || (rule == first_k && k < length / kKeyBlock);
  return kPerRow + std::min(length, int64_t{1} << 48) * (skips_blocks ? 4 : 128);
}

int64_t Selector::scratch_bytes(int64_t length) const {
  if (rule == first || rule == first_so_far) return 0;
  int64_t elements = length;
  if (rule == first_k || rule == all) {
    const int64_t sorted = count_to_sort(*this, length);
    elements = is_worth_radix_sort(length, sorted) ? 2 * length : 2 * sorted + kKeyBlock;
    if (!is_stable) elements = std::max(elements, length);
  }
  return saturating_product(std::array{elements, int64_t{sizeof(RankedElement)}});
}

void Selector::choose(const SortKeys& keys, const std::byte* row, int64_t length,
                      int64_t* positions, std::byte* scratch) const {
  const KeyedRow keyed(keys, row, length);
  auto* const ranked = reinterpret_cast<RankedElement*>(scratch);
  switch (rule) {
    case first:
      *positions = find_first(keyed);
      break;
    case first_so_far:
      find_firsts_so_far(keyed, positions);
      break;
    case first_k:
    case all: {
      const RankedElement* const sorted = sort_chosen(*this, keyed, ranked);
      std::ranges::transform(sorted, sorted + count(length), positions, &RankedElement::position);
      break;
    }
    case kth:
      unstable_select(keyed.rank_all(ranked), k - 1);
      *positions = ranked[k - 1].position;
      break;
    case median:
    case median_of_numbers:
      *positions = find_median(keyed, rule == median_of_numbers, ranked);
      break;
  }
}

}  // namespace openaclnn::cpu
