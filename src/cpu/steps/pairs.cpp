// The foreach steps. The result is as if each pair ran whole, in list order.
#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "core/half.h"
#include "core/overlap.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/move.h"
#include "cpu/kernels/element.h"
#include "cpu/steps/run.h"

namespace openaclnn::cpu {
namespace {

using Views = std::span<const View>;

enum class Overlap : uint8_t { none, in_place, partial };

inline Overlap overlap_of(const View& from, const View& to) {
  if (from.empty() || !from.range().meets(to.range())) return Overlap::none;
  return same_elements(from, to) ? Overlap::in_place : Overlap::partial;
}

// Whether no pair writes bytes that another reads or writes. No pair overlaps itself in part.
bool are_independent(Views from, Views to) {
  std::vector<ViewAccess> accesses;
  accesses.reserve(2 * from.size());
  for (size_t i = 0; i < from.size(); ++i) {
    if (from[i].empty()) continue;
    accesses.emplace_back(to[i], true);
    if (overlap_of(from[i], to[i]) == Overlap::none) accesses.emplace_back(from[i], false);
  }
  return !find_conflict(accesses);
}

struct Survey {
  int64_t traffic = 0;
  int64_t scratch_elements = 0;
  bool any_overlap = false;
};

[[gnu::always_inline]] inline Survey survey(Views from, Views to) {
  Survey found;
  for (size_t i = 0; i < from.size(); ++i) {
    // Pairs may repeat the same memory, so only saturation keeps the sum in range.
    found.traffic = std::min(found.traffic + traffic_of(from[i], to[i]), int64_t{1} << 60);
    if (const Overlap overlap = overlap_of(from[i], to[i]); overlap != Overlap::none) {
      found.any_overlap = true;
      if (overlap == Overlap::partial)
        found.scratch_elements = std::max(found.scratch_elements, from[i].count);
    }
  }
  return found;
}

// For lists that are large, or have a pair that overlaps.
[[gnu::noinline]] void run_surveyed(Views from, Views to, const Transform& transform,
                                    Survey found) {
  // A line that was just read is in the cache already, and streaming it would only evict it.
  const Pass pass(found.any_overlap ? 0 : found.traffic);
  const auto overlap_at = [&](size_t i) {
    return found.any_overlap ? overlap_of(from[i], to[i]) : Overlap::none;
  };
  const auto has_work = [&](size_t i) {
    return !transform.is_copy() || overlap_at(i) != Overlap::in_place;
  };

  if (from.size() > 1 && found.scratch_elements == 0 && Pass::is_parallel(found.traffic) &&
      found.traffic / std::ssize(from) >= thresholds().whole_list_traffic_per_pair &&
      are_independent(from, to)) {
    pass.split_list(
        from.size(), [&](size_t i) { return traffic_of(from[i], to[i]); },
        [&](size_t i, Share share) {
          if (has_work(i)) move(from[i], to[i], transform, pass, share);
        });
    return;
  }

  std::optional<Scratch> scratch;
  if (found.scratch_elements > 0) scratch.emplace(found.scratch_elements, transform.src_size());
  for (size_t i = 0; i < from.size(); ++i) {
    if (scratch && overlap_at(i) == Overlap::partial) {
      move(scratch->hold(from[i]), to[i], transform, pass);
    } else if (has_work(i)) {
      move(from[i], to[i], transform, pass);
    }
  }
}

[[gnu::always_inline]] inline void run_pairs(Views from, Views to, const Transform& transform) {
  const Survey found = survey(from, to);
  if (found.any_overlap || found.traffic >= thresholds().parallel_traffic) {
    return run_surveyed(from, to, transform, found);
  }
  const Pass pass(found.traffic);
  for (size_t i = 0; i < from.size(); ++i) move(from[i], to[i], transform, pass, Share{});
}

// As the kernels take it: the bits of an INT32, or else of a FLOAT.
uint32_t read_scalar(const View& scalar) {
  if (scalar.dtype != ACL_FLOAT16) return load<uint32_t>(scalar.first());
  return std::bit_cast<uint32_t>(load<Float16>(scalar.first()).to_float());
}

}  // namespace

Status run(const Plan& plan, const CopyStep& step) {
  const Views from = plan[step.from];
  if (!from.empty()) run_pairs(from, plan[step.to], Transform::copy(from[0].size));
  return kOk;
}

Status run(const Plan& plan, const SubtractStep& step) {
  const Views from = plan[step.from];
  if (from.empty()) return kOk;
  const DefaultFloatMode mode;
  const uint32_t scalar = read_scalar(plan[step.scalar][0]);
  run_pairs(from, plan[step.to], Transform::subtract(current_kernels(), from[0].dtype, scalar));
  return kOk;
}

}  // namespace openaclnn::cpu
