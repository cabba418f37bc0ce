#include "ops/indexing/positions.h"

#include <algorithm>
#include <atomic>

#include "cpu/dense/assign.h"
#include "cpu/dense/parallel.h"
#include "cpu/kernels/kernels.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

bool meets_an_output(const Plan& plan, const View& view) {
  return view.range().meets(plan.output().front().range());
}

// Whether any value is outside `valid`, and whether any is negative.
std::pair<bool, bool> survey(const View& values, cpu::Bounds valid) {
  std::atomic<bool> outside = false;
  std::atomic<bool> negative = false;
  cpu::Parallel(values.count, values.size).run([&](int64_t first, int64_t end, std::byte*) {
    const cpu::Bounds bounds = cpu::current_kernels().find_bounds(
        {values.first() + first * values.size, values.size}, end - first);
    if (!valid.contains(bounds)) outside = true;
    if (bounds.lowest < 0) negative = true;
  });
  return {outside.load(), negative.load()};
}

// `values` are those of `index`, without the repetitions of its expanded axes.
[[gnu::cold]] Status refuse_first_outside(Label label, const View& index, const View& values,
                                          cpu::Bounds valid) {
  const std::span all(reinterpret_cast<const int64_t*>(values.first()),
                      static_cast<size_t>(values.count));
  const auto found =
      std::ranges::find_if(all, [&](int64_t value) { return !valid.contains({value, value}); });
  if (found == all.end()) return invalid("{} changed while it was being read", label);
  Extents place(index);
  int64_t rest = found - all.begin();
  for (size_t i = index.rank; i-- > 0; rest /= values.axes()[i].extent)
    place[i] = rest % values.axes()[i].extent;
  Text where;
  if (!place.empty()) where.format("{}", place);
  return bad_index("{}{} is {}, but must be in [{}, {})", label, where.view(), *found, valid.lowest,
                   valid.highest + 1);
}

}  // namespace

Status require_index_within(const Operand& index, const Operand& other,
                            std::optional<size_t> indexed) {
  if (index->empty()) return require_dtype(index, kRealTypes);
  TRY(require_index_dtype(index));
  const Extents own(at_least_vector(*index));
  const Extents room(at_least_vector(*other));
  if (own.size() != room.size()) {
    return invalid("{} has rank {}, but needs that of {}, {}", index.name(), index->rank,
                   other.name(), other->rank);
  }
  for (size_t i = 0; i < own.size(); ++i) {
    if (i == indexed || own[i] <= room[i]) continue;
    return invalid("{} has shape {}, but along axis {} may be no longer than {}, which has {}",
                   index.name(), own, i, other.name(), room);
  }
  return kOk;
}

Status Positions::read(const Plan& plan, Label label, const View& index, int64_t extent,
                       Negative negative) {
  if (index.empty()) {
    view_ = Subview(nullptr, ACL_INT64, Extents(index));
    return kOk;
  }
  view_ = unexpanded(index);
  const auto take_copy = [&] {
    cpu::assign(view_, copy_.emplace(ACL_INT64, Extents(view_)));
    view_ = *copy_;
    return copy_->elements<int64_t>();
  };
  int64_t* own = nullptr;
  if (!view_.contiguous || view_.dtype != ACL_INT64 || meets_an_output(plan, view_))
    own = take_copy();

  const cpu::Bounds valid{negative == Negative::counts_from_end ? -extent : 0, extent - 1};
  const auto [any_outside, any_negative] = survey(view_, valid);
  if (any_outside) return refuse_first_outside(label, index, view_, valid);
  if (any_negative) {
    if (own == nullptr) own = take_copy();
    for (int64_t i = 0; i < view_.count; ++i) own[i] += own[i] < 0 ? extent : 0;
  }
  view_ = view_.expand(Extents(index));
  return kOk;
}

}  // namespace openaclnn
