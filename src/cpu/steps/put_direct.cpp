// Applying Put's updates in the order in which they come.
#include <algorithm>

#include "cpu/engine/move.h"
#include "cpu/engine/pool.h"
#include "cpu/engine/scratch.h"
#include "cpu/steps/put.h"

namespace openaclnn::cpu {
namespace {

// Unless the indices are sorted, each owner scans them all, so more of them would mostly add
// scanning.
constexpr int64_t kMaxOwners = 8;

using Stretch = IndexSurvey::Stretch;

Distance distance_of(const Put& put, const Stretch& stretch, Bounds reach) {
  // Updates that fill a small part of the target, as sorted ones do, mostly find their lines
  // loaded.
  const int64_t reached = reach.count() * put.target.size;
  const bool fills_reach = reached / kCacheLine <= stretch.end - stretch.begin;
  const int64_t bytes = fills_reach ? reached : put.target.end_byte - put.target.lowest_byte;
  const Thresholds& limits = thresholds();
  if (put.spread == Spread::few_places ||
      bytes < (put.accumulate ? limits.put_prefetched_sums : limits.put_prefetched_target))
    return Distance::near;
  const int64_t touched = std::min(bytes / kCacheLine, put.index.count) * kCacheLine;
  return touched < limits.put_distant_target ? Distance::cache : Distance::memory;
}

// Not inlined, so that the usual call does without its buffers.
[[gnu::noinline]] bool apply_in_batches(const Put& put, const Stretch& stretch, Distance distance,
                                        const Bounds* only) {
  // Narrow indices are picked twice as fast, if the values are no wider.
  const int64_t picked_size = put.span() <= INT32_MAX && put.values.size <= 4 ? 4 : 8;
  UpdateReader reader(put, stretch.begin);
  alignas(kCacheLine) std::byte indices[kBatch * 8];
  alignas(kCacheLine) std::byte values[kBatch * 16];
  for (int64_t done = stretch.begin; done < stretch.end; done += kBatch) {
    Updates updates = reader.next(std::min(kBatch, stretch.end - done));
    if (only != nullptr) {
      const int64_t kept =
          current_kernels().select_updates(updates, {*only, indices, picked_size, values});
      updates = {{indices, picked_size}, values, put.values.size, kept};
    }
    if (!put.scatter(updates, distance)) return false;
  }
  return true;
}

// Applies those updates of a stretch that are to `owned` distances. False if it met an index
// outside the target.
bool apply(const Put& put, const Stretch& stretch, Bounds owned) {
  const Bounds reach = put.distances_of(stretch.bounds);
  if (!owned.meets(reach)) return true;
  const Distance distance = distance_of(put, stretch, reach);
  const bool all = owned.contains(reach);
  if (!all || !put.target.contiguous || !put.index.contiguous || !put.values.contiguous)
    return apply_in_batches(put, stretch, distance, all ? nullptr : &owned);
  return put.scatter({{put.index.first() + stretch.begin * put.index.size, put.index.size},
                      put.values.first() + stretch.begin * put.values.size,
                      put.values.size,
                      stretch.end - stretch.begin},
                     distance);
}

int64_t count_owners(const Put& put, Bounds touched) {
  const Thresholds& limits = thresholds();
  const bool picks_quickly = put.values.size <= current_kernels().widest_selected;
  if (touched.count() * put.target.size <
      (picks_quickly ? limits.put_shared_target : limits.put_slowly_shared_target))
    return 1;
  const int64_t worthwhile = put.index.count / limits.put_updates_per_thread;
  return std::clamp<int64_t>(std::min(Pass::threads(), worthwhile), 1, kMaxOwners);
}

}  // namespace

bool try_few_updates(const Put& put) {
  const auto is_plain = [&](const View& input) {
    return input.contiguous && !input.range().meets(put.target.range());
  };
  if (put.index.count > thresholds().put_few_updates || !put.target.contiguous ||
      !is_plain(put.index) || !is_plain(put.values))
    return false;
  const Updates updates{
      {put.index.first(), put.index.size}, put.values.first(), put.values.size, put.index.count};
  const Bounds valid{0, put.target.count - 1};
  if (!valid.contains(current_kernels().find_bounds(updates.indices, updates.count))) return false;
  put.scatter(updates, Distance::near);
  return true;
}

bool try_through_copy(const Put& put) {
  const Thresholds& limits = thresholds();
  const View& target = put.target;
  if (target.bytes() >= limits.put_shared_target ||
      put.index.count < limits.put_updates_per_thread ||
      put.index.count < target.bytes() * limits.put_copy_ratio / put.index.size)
    return false;
  Scratch scratch(target);
  const Put on_copy{scratch.hold(target), put.index, put.values, put.accumulate};
  const Bounds everywhere{0, target.count - 1};
  if (!apply(on_copy, {0, put.index.count, everywhere}, everywhere)) return false;
  copy(on_copy.target, target);
  return true;
}

void put_by_owners(const Put& put, const IndexSurvey& survey) {
  const Bounds touched = put.distances_of(survey.bounds());
  const int64_t owners = count_owners(put, touched);
  const auto own = [&put, &survey, touched](Share share) {
    const Bounds owned{touched.lowest + share.first_of(touched.count()),
                       touched.lowest + share.end_of(touched.count()) - 1};
    for (const Stretch& stretch : survey.stretches()) apply(put, stretch, owned);
  };
  if (owners == 1) return own(Share{});
  run_job({owners, [own, owners](int64_t owner) { own({owner, owner + 1, owners}); },
           put.index.count >= thresholds().put_waking_updates},
          owners, [&] { own(Share{}); });
}

}  // namespace openaclnn::cpu
