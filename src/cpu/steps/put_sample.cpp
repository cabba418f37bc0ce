// Judges from a few of Put's updates how they are spread. Only speed depends on the verdict.
#include <algorithm>
#include <bit>
#include <bitset>

#include "cpu/engine/thresholds.h"
#include "cpu/kernels/buckets.h"
#include "cpu/steps/put.h"

namespace openaclnn::cpu {
namespace {

// Counts the blocks of the target that it is shown, a few percent too low.
class BlockSet {
 public:
  BlockSet(int64_t block_bytes, int64_t element_size)
      : shift_(std::countr_zero(static_cast<uint64_t>(block_bytes / element_size))) {}

  void add(uint64_t distance) { seen_.set((distance >> shift_) % seen_.size()); }
  int64_t count() const { return static_cast<int64_t>(seen_.count()); }

 private:
  int shift_;
  std::bitset<16'381> seen_;  // A prime, so that blocks at a regular pitch do not collide.
};

}  // namespace

Spread sample_spread(const Put& put, const IndexSurvey& survey) {
  const Thresholds& limits = thresholds();
  const int64_t count = std::min({limits.put_sample_size, kBatch, put.index.count});
  const auto far =
      static_cast<uint64_t>(put.distances_of(survey.bounds()).count() / Buckets::kCount);
  UpdateReader reader(put, (put.index.count - count) / 2);
  const Indices sample = reader.next(count).indices;
  BlockSet lines(kCacheLine, put.target.size);
  BlockSet pages(limits.put_page_bytes, put.target.size);
  int64_t jumps = 0;
  for (int64_t i = 1; i < count; ++i) {
    const auto from = static_cast<uint64_t>(sample[i - 1]);
    const auto to = static_cast<uint64_t>(sample[i]);
    if (std::max(from, to) - std::min(from, to) <= far) continue;
    ++jumps;
    lines.add(to);
    pages.add(to);
  }
  if (3 * pages.count() >= 2 * count) return Spread::scattered;
  return 2 * jumps > count && 2 * lines.count() <= jumps ? Spread::few_places : Spread::ordinary;
}

}  // namespace openaclnn::cpu
