// Put. Updates to one element always apply in order, on one thread at a time, so the result does
// not depend on the number of threads.
#include <algorithm>
#include <optional>

#include "core/overlap.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/locator.h"
#include "cpu/engine/move.h"
#include "cpu/engine/pool.h"
#include "cpu/engine/reader.h"
#include "cpu/engine/scratch.h"
#include "cpu/kernels/scatter.h"
#include "cpu/steps/indices.h"
#include "cpu/steps/steps.h"

namespace openaclnn::cpu {
namespace {

using Stretch = IndexSurvey::Stretch;

// A position counts the target's elements in row-major order. A distance counts addresses, in
// elements, from its lowest.
struct Put {
  int64_t span() const { return (target.end_byte - target.lowest_byte) / target.size; }
  bool is_dense() const { return target.contiguous && index.contiguous && values.contiguous; }
  bool overlaps(const View& input) const { return overlap_of(input, target) != Overlap::none; }

  // Applies updates whose indices are distances within `reach`. False if it met one outside the
  // target.
  bool scatter(const Updates& updates, Bounds reach) const {
    const bool prefetching = reach.count() * target.size >= thresholds().put_prefetched_target;
    return find_scatter(target.dtype, accumulate, updates.indices.size, prefetching)(
        target.data + target.lowest_byte, span(), updates);
  }

  // For dense operands.
  Updates updates(int64_t begin, int64_t end) const {
    return {{index.first() + begin * index.size, index.size},
            values.first() + begin * values.size,
            values.size,
            end - begin};
  }

  View target;
  View index;
  View values;
  bool accumulate;
};

// Bounds on the distances of these positions.
Bounds distances_of(const Put& put, Bounds positions) {
  const View& target = put.target;
  if (target.contiguous || positions.lowest > positions.highest) return positions;
  // If later positions lie higher, the bounds tell where the others are.
  int64_t reach = 0;
  for (const MergedAxes merged(target); const Axis axis : merged.get()) {
    if (axis.stride <= reach) return {0, put.span() - 1};
    reach += (axis.extent - 1) * axis.stride;
  }
  const auto distance = [&](int64_t position) {
    return (Cursor(target, position).address() - target.first()) / target.size;
  };
  return {distance(positions.lowest), distance(positions.highest)};
}

// Packs the updates, turns positions into distances and picks the owned ones, a batch at a time.
bool apply_in_batches(const Put& put, const Stretch& stretch, Bounds reach, Bounds owned) {
  const Kernels& kernels = current_kernels();
  Reader indices(put.index, stretch.begin);
  Reader values(put.values, stretch.begin);
  const Locator locator(put.target);
  const TileBuffer distances(kBatch * int64_t{sizeof(int64_t)});
  // Narrow indices are picked twice as fast, if the values are no wider.
  const int64_t picked_size = put.span() <= INT32_MAX && put.values.size <= 4 ? 4 : 8;
  const TileBuffer picked_indices(kBatch * picked_size);
  const TileBuffer picked_values(kBatch * put.values.size);

  for (int64_t done = stretch.begin; done < stretch.end; done += kBatch) {
    const int64_t count = std::min(kBatch, stretch.end - done);
    Updates batch{
        {indices.next(count), put.index.size}, values.next(count), put.values.size, count};
    if (!put.target.contiguous)
      batch.indices = locator.locate(kernels, batch.indices, count, distances.data());
    if (!owned.contains(reach)) {
      const Ownership picked{owned, picked_indices.data(), picked_size, picked_values.data()};
      const int64_t kept = kernels.select_updates(batch, picked);
      batch = {{picked.indices, picked_size}, picked.values, put.values.size, kept};
    }
    if (!put.scatter(batch, reach)) return false;
  }
  return true;
}

// Applies those updates of a stretch that are to `owned` distances. False if it met an index
// outside the target.
bool apply(const Put& put, const Stretch& stretch, Bounds owned) {
  const Bounds reach = distances_of(put, stretch.bounds);
  if (!owned.meets(reach)) return true;
  if (!owned.contains(reach) || !put.is_dense())
    return apply_in_batches(put, stretch, reach, owned);
  return put.scatter(put.updates(stretch.begin, stretch.end), reach);
}

// For so few updates that planning them would take longer. False, with nothing written, for more,
// for operands that are strided or overlap, and for an invalid index.
bool try_few_updates(const Put& put) {
  if (put.index.count >= thresholds().put_updates_per_thread || !put.is_dense() ||
      put.overlaps(put.index) || put.overlaps(put.values))
    return false;
  const Updates updates = put.updates(0, put.index.count);
  const Bounds reach = current_kernels().find_bounds(updates.indices, updates.count);
  if (!Bounds{0, put.target.count - 1}.contains(reach)) return false;
  put.scatter(updates, reach);
  return true;
}

// One pass over the indices instead of two: they are checked while a copy of the target is updated.
// False, with nothing written, if the target is too large for that or an index is invalid.
bool try_through_copy(const Put& put) {
  // Copying there and back must cost less than the pass that it saves.
  constexpr int64_t kIndexBytesPerTargetByte = 4;
  const View& target = put.target;
  if (target.bytes() >= thresholds().put_shared_target ||
      put.index.count < thresholds().put_updates_per_thread ||
      put.index.count < target.bytes() * kIndexBytesPerTargetByte / put.index.size)
    return false;
  Scratch scratch(target);
  const Put on_copy{scratch.hold(target), put.index, put.values, put.accumulate};
  const Bounds everywhere{0, target.count - 1};
  if (!apply(on_copy, {0, put.index.count, everywhere}, everywhere)) return false;
  copy(on_copy.target, target);
  return true;
}

int64_t count_owners(const Put& put, Bounds touched) {
  // Unless the indices are sorted each owner scans them all, so more would mostly add scanning.
  constexpr int64_t kMaxOwners = 8;
  const Thresholds& limits = thresholds();
  // Picking out wide values takes as long as applying them, unless the target is far away.
  const int64_t least =
      put.values.size <= 4 ? limits.put_shared_target : limits.put_prefetched_target;
  if (touched.count() * put.target.size <= least) return 1;
  const int64_t worthwhile = put.index.count / limits.put_updates_per_thread;
  return std::clamp<int64_t>(std::min(Pass::threads(), worthwhile), 1, kMaxOwners);
}

// Each thread owns a part of the target, and picks its updates out of all of them.
void put_by_owners(const Put& put, const IndexSurvey& survey) {
  const Bounds touched = distances_of(put, survey.bounds());
  const int64_t owners = count_owners(put, touched);
  const auto own = [&put, &survey, touched](Share share) {
    const Bounds owned{touched.lowest + share.first_of(touched.count()),
                       touched.lowest + share.end_of(touched.count()) - 1};
    for (const Stretch& stretch : survey.stretches()) apply(put, stretch, owned);
  };
  const bool worth_waking =
      put.index.count >= thresholds().waking_traffic / (put.index.size + 2 * put.values.size);
  run_job({owners, [own, owners](int64_t owner) { own({owner, owner + 1, owners}); }, worth_waking},
          owners, [&] { own(Share{}); });
}

}  // namespace

Status put(const View& target, const View& index, const View& values, bool accumulate) {
  if (index.empty()) return kOk;
  Put put{target, index, values, accumulate};
  std::optional<DefaultFloatMode> mode;
  if (accumulate) mode.emplace();
  if (try_few_updates(put) || try_through_copy(put)) return kOk;

  std::optional<Scratch> index_copy;
  std::optional<Scratch> values_copy;
  if (put.overlaps(index)) put.index = index_copy.emplace(index).hold(index);
  if (put.overlaps(values)) put.values = values_copy.emplace(values).hold(values);
  IndexSurvey survey;
  TRY(survey.take(put.index, target.count));
  put_by_owners(put, survey);
  return kOk;
}

}  // namespace openaclnn::cpu
