#include "cpu/steps/indices.h"

#include <algorithm>
#include <atomic>

#include "cpu/engine/pass.h"
#include "cpu/engine/reader.h"

namespace openaclnn::cpu {
namespace {

// Gives up once any thread has found an index outside `valid`: a broadcast view may have trillions.
Bounds find_bounds(const View& index, int64_t begin, int64_t end, Bounds valid,
                   std::atomic<bool>& all_valid) {
  const int64_t longest = index.contiguous ? 64 * kBatch : kBatch;
  const Kernels& kernels = current_kernels();
  Bounds bounds = Bounds::none();
  Reader reader(index, begin);
  while (begin < end && all_valid.load(std::memory_order_relaxed)) {
    const int64_t count = std::min(longest, end - begin);
    bounds.include(kernels.find_bounds({reader.next(count), index.size}, count));
    if (!valid.contains(bounds)) all_valid = false;
    begin += count;
  }
  return bounds;
}

[[gnu::cold]] Status refuse_first_outside(const View& index, Bounds valid) {
  Cursor cursor(index, 0);
  for (int64_t position = 0; position < index.count; ++position, cursor.advance(1)) {
    const int64_t value = Indices{cursor.address(), index.size}[0];
    if (!valid.contains({value, value})) {
      return bad_index("index[{}] is {}, but must be in [0, {}), the positions of selfRef",
                       position, value, valid.count());
    }
  }
  return invalid("index changed while it was being read");
}

}  // namespace

Status IndexSurvey::take(const View& index, int64_t limit) {
  const Bounds valid{0, limit - 1};
  const int64_t count =
      std::clamp<int64_t>(index.count / thresholds().put_updates_per_thread, 1, kMaxStretches);
  std::atomic<bool> all_valid = true;
  Pass pass(0);
  pass.split(std::min(index.count, int64_t{1} << 56) * index.size, [&](Share share) {
    for (int64_t i = share.first_of(count), last = share.end_of(count); i < last; ++i) {
      const auto [begin, end] = Share{i, i + 1, count}.of_row(index.count);
      stretches_[static_cast<size_t>(i)] = {begin, end,
                                            find_bounds(index, begin, end, valid, all_valid)};
    }
  });
  if (!all_valid) return refuse_first_outside(index, valid);
  count_ = static_cast<size_t>(count);
  for (const Stretch& stretch : stretches()) bounds_.include(stretch.bounds);
  return kOk;
}

}  // namespace openaclnn::cpu
