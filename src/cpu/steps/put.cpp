// The Put step. Updates to one element always apply in order, on one thread at a time, so the
// result does not depend on the number of threads.
#include "cpu/steps/put.h"

#include <array>

#include "cpu/engine/float_mode.h"
#include "cpu/engine/scratch.h"
#include "cpu/engine/thresholds.h"
#include "cpu/steps/steps.h"

namespace openaclnn::cpu {

Bounds Put::distances_of(Bounds positions) const {
  if (target.contiguous) return positions;
  const Bounds everywhere{0, span() - 1};
  // If later positions lie higher, the bounds tell where the others are.
  int64_t reach = 0;
  for (const MergedAxes merged(target); const Axis axis : merged.get()) {
    if (axis.stride <= reach) return everywhere;
    reach += (axis.extent - 1) * axis.stride;
  }
  const auto distance = [&](int64_t position) {
    return (Cursor(target, position).address() - target.first()) / target.size;
  };
  return positions.lowest > positions.highest
             ? positions
             : Bounds{distance(positions.lowest), distance(positions.highest)};
}

Status put(const View& target, const View& index, const View& values, bool accumulate) {
  Put put{target, index, values, accumulate};
  if (put.index.empty()) return kOk;
  std::optional<DefaultFloatMode> mode;
  if (put.accumulate) mode.emplace();
  if (try_few_updates(put) || try_through_copy(put)) return kOk;

  std::array<std::optional<Scratch>, 2> copies;
  const auto protect = [&](View& input, std::optional<Scratch>& scratch) {
    if (input.range().meets(put.target.range())) input = scratch.emplace(input).hold(input);
  };
  protect(put.index, copies[0]);
  protect(put.values, copies[1]);
  IndexSurvey survey;
  TRY(survey.take(put.index, put.target.count));
  if (put.index.count >= thresholds().put_sampled_updates &&
      put.span() * put.target.size >= thresholds().put_distant_target)
    put.spread = sample_spread(put, survey);
  if (put.spread != Spread::scattered || !try_by_buckets(put, survey)) put_by_owners(put, survey);
  return kOk;
}

}  // namespace openaclnn::cpu
