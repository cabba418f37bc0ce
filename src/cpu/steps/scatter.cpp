// The Put step. Updates to one element always apply in order, on one thread, so the result does
// not depend on the number of threads.
#include "cpu/kernels/scatter.h"

#include <algorithm>
#include <array>
#include <optional>

#include "cpu/engine/float_mode.h"
#include "cpu/engine/locator.h"
#include "cpu/engine/move.h"
#include "cpu/engine/pool.h"
#include "cpu/engine/reader.h"
#include "cpu/steps/indices.h"
#include "cpu/steps/run.h"

namespace openaclnn::cpu {
namespace {

// Unless the indices are sorted, each owner scans them all, so more of them would mostly add
// scanning.
constexpr int64_t kMaxOwners = 8;

using Stretch = IndexSurvey::Stretch;

struct Put {
  View target;
  View index;
  View values;
  bool accumulate;

  // Applies those updates of a stretch that are to `owned` positions. False if it met an index
  // outside the target.
  bool apply(const Stretch& stretch, Bounds owned) const {
    const bool all = owned.contains(stretch.bounds);
    if (!all || !target.contiguous || !index.contiguous || !values.contiguous) {
      return !owned.meets(stretch.bounds) || apply_in_batches(stretch, all ? nullptr : &owned);
    }
    return kernel(index.size)(target.first(), target.count,
                              {{index.first() + stretch.begin * index.size, index.size},
                               values.first() + stretch.begin * values.size,
                               values.size,
                               stretch.end - stretch.begin});
  }

 private:
  int64_t span() const { return target.end_byte - target.lowest_byte; }

  ScatterKernel kernel(int64_t index_size) const {
    const Thresholds& limits = thresholds();
    const int64_t touched = std::min(span() / kCacheLine, index.count) * kCacheLine;
    const Distance distance = span() < limits.put_prefetched_target ? Distance::near
                              : touched < limits.put_distant_target ? Distance::cache
                                                                    : Distance::memory;
    return find_scatter(target.dtype, accumulate, index_size, distance);
  }

  // Not inlined, so that the usual call does without its buffers.
  [[gnu::noinline]] bool apply_in_batches(const Stretch& stretch, const Bounds* only) const {
    // Narrow indices are picked twice as fast, if the values are no wider.
    const int64_t picked_size = target.count <= INT32_MAX && values.size <= 4 ? 4 : 8;
    const Kernels& kernels = current_kernels();
    const Locator locator(target);
    Reader<8> index_reader(index, stretch.begin);
    Reader<16> value_reader(values, stretch.begin);
    alignas(kCacheLine) std::byte index_buffer[kBatch * 8];
    alignas(kCacheLine) std::byte distances[kBatch * 8];
    alignas(kCacheLine) std::byte value_buffer[kBatch * 16];

    for (int64_t done = stretch.begin; done < stretch.end; done += kBatch) {
      const int64_t count = std::min(kBatch, stretch.end - done);
      Updates updates{
          {index_reader.next(count), index.size}, value_reader.next(count), values.size, count};
      if (only != nullptr) {
        const int64_t kept =
            kernels.select_updates(updates, {*only, index_buffer, picked_size, value_buffer});
        updates = {{index_buffer, picked_size}, value_buffer, values.size, kept};
      }
      if (!target.contiguous)
        updates.indices = locator.locate(kernels, updates.indices, updates.count, distances);
      if (!kernel(updates.indices.size)(target.data + target.lowest_byte, span() / target.size,
                                        updates))
        return false;
    }
    return true;
  }
};

// One pass over the indices instead of two: they are checked while a copy of the target is updated.
bool try_through_copy(Put put) {
  const View target = put.target;
  Scratch scratch(target.count, target.size);
  put.target = scratch.hold(target);
  const Bounds everywhere{0, target.count - 1};
  if (!put.apply({0, put.index.count, everywhere}, everywhere)) return false;
  copy(put.target, target);
  return true;
}

int64_t count_owners(const Put& put, Bounds touched) {
  if (touched.count() * put.target.size < thresholds().put_shared_target) return 1;
  const int64_t worthwhile = put.index.count / thresholds().put_updates_per_thread;
  return std::clamp<int64_t>(std::min(Pass::threads(), worthwhile), 1, kMaxOwners);
}

}  // namespace

Status run(const Plan& plan, const ScatterStep& step) {
  Put put{plan[step.target][0], plan[step.index][0], plan[step.values][0], step.accumulate};
  if (put.index.empty()) return kOk;
  const DefaultFloatMode mode;

  const Thresholds& limits = thresholds();
  if (put.target.bytes() < limits.put_shared_target &&
      put.index.count >= limits.put_updates_per_thread &&
      put.index.count >= put.target.bytes() * limits.put_copy_ratio / put.index.size &&
      try_through_copy(put)) {
    return kOk;
  }

  std::array<std::optional<Scratch>, 2> copies;
  const auto protect = [&](View& input, std::optional<Scratch>& scratch) {
    if (input.range().meets(put.target.range()))
      input = scratch.emplace(input.count, input.size).hold(input);
  };
  protect(put.index, copies[0]);
  protect(put.values, copies[1]);
  IndexSurvey survey;
  TRY(survey.take(put.index, put.target.count));

  // Each thread owns a part of the positions, and picks its updates out of all of them.
  const Bounds touched = survey.bounds();
  const int64_t owners = count_owners(put, touched);
  const auto own = [&put, &survey, touched, owners](int64_t owner) {
    const Share share{owner, owner + 1, owners};
    const Bounds owned{touched.lowest + share.first_of(touched.count()),
                       touched.lowest + share.end_of(touched.count()) - 1};
    for (const Stretch& stretch : survey.stretches()) put.apply(stretch, owned);
  };
  // Each update costs about a cache line.
  const Job job{owners, own, put.index.count >= limits.waking_traffic / kCacheLine};
  if (!try_run_in_pool(job, owners)) put.apply({0, put.index.count, touched}, touched);
  return kOk;
}

}  // namespace openaclnn::cpu
