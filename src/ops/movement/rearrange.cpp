// Operators that copy another view of their input: Flip, Permute and Slice. Roll copies several.
#include <algorithm>
#include <array>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "ops/generated/movement.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Subview permuted(const View& self, std::span<const int64_t> dims) {
  std::array<Axis, kMaxRank> axes{};
  for (size_t i = 0; i < dims.size(); ++i) axes[i] = self.axes()[checked_axis(dims[i], self)];
  return Subview(self).as_strided({axes.data(), dims.size()});
}

Subview sliced(const Slice& call) {
  const size_t axis = checked_axis(call.dim, *call.self);
  const int64_t extent = call.self->axes()[axis].extent;
  const auto clamped = [&](int64_t bound) {
    return std::clamp<int64_t>(bound < 0 ? bound + extent : bound, 0, extent);
  };
  const int64_t first = clamped(call.start);
  const int64_t span = clamped(call.end) - first;
  return Subview(*call.self)
      .narrow(axis, first, span > 0 ? (span - 1) / call.step + 1 : 0, call.step);
}

using Shifts = std::array<int64_t, kMaxRank>;

// Each shift is below its extent, and cuts its axis in two blocks that change places.
void roll_blocks(const Subview& from, const Shifts& shifts, const Subview& to) {
  const auto rolled = std::ranges::count_if(shifts, [](int64_t shift) { return shift != 0; });
  for (uint32_t block = 0; block < uint32_t{1} << rolled; ++block) {
    Subview source = from;
    Subview target = to;
    uint32_t wraps = block;
    for (size_t axis = 0; axis < from.rank; ++axis) {
      const int64_t shift = shifts[axis];
      if (shift == 0) continue;
      const int64_t rest = from.axes()[axis].extent - shift;
      const bool is_wrapped = (std::exchange(wraps, wraps >> 1) & 1) != 0;
      source = is_wrapped ? source.narrow(axis, rest, shift) : source.narrow(axis, 0, rest);
      target = is_wrapped ? target.narrow(axis, 0, shift) : target.narrow(axis, shift, rest);
    }
    cpu::assign(source, target);
  }
}

}  // namespace

Status Flip::check() const {
  TRY(require_supported_dtype(plan, self));
  uint32_t axes = 0;
  TRY(find_axes("dims", dims, *self, axes));
  return require_moved_result(self->dtype, Extents(*self), out);
}

Status Flip::run() const {
  Subview flipped = at_least_vector(*self);
  for (const int64_t dim : dims) flipped = flipped.flip(checked_axis(dim, flipped));
  cpu::assign(flipped, *out);
  return kOk;
}

Status Permute::check() const {
  TRY(require_supported_dtype(plan, self));
  if (dims.size() != self->rank)
    return invalid("dims has {} entries, but self has {} axes", dims.size(), self->rank);
  uint32_t axes = 0;
  TRY(find_axes("dims", dims, *self, axes));
  return require_moved_result(self->dtype, Extents(permuted(*self, dims)), out);
}

Status Permute::run() const {
  cpu::assign(permuted(*self, dims), *out);
  return kOk;
}

Status Slice::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_rank_between(self, 1, kMaxRank));
  TRY(require_axis({"dim"}, dim, *self));
  TRY(require_at_least({"step"}, step, 1));
  return require_moved_result(self->dtype, Extents(sliced(*this)), out);
}

Status Slice::run() const {
  cpu::assign(sliced(*this), *out);
  return kOk;
}

Status Roll::check() const {
  TRY(require_supported_dtype(plan, x));
  if (const size_t needed = std::max<size_t>(dims.size(), 1); shifts.size() != needed) {
    return invalid("shifts has {} entries, but needs {} because dims has {}", shifts.size(), needed,
                   dims.size());
  }
  for (Label label{"dims", 0}; const int64_t dim : dims) {
    TRY(require_axis(label, dim, *x));
    ++label.position;
  }
  return require_moved_result(x->dtype, Extents(*x), out);
}

Status Roll::run() const {
  if (x->empty()) return kOk;
  std::optional<cpu::DenseInput> flat;
  const Subview from =
      dims.empty() ? flat.emplace(*x, x->dtype).view().reshape({x->count}) : at_least_vector(*x);
  Shifts totals{};
  for (size_t i = 0; i < shifts.size(); ++i) {
    const size_t axis = dims.empty() ? 0 : checked_axis(dims[i], from);
    const int64_t extent = from.axes()[axis].extent;
    totals[axis] = (totals[axis] + shifts[i] % extent + extent) % extent;
  }
  const cpu::DenseOutput result(plan, out, x->dtype);
  roll_blocks(from, totals, result.view().reshape(Extents(from)));
  result.finish();
  return kOk;
}

}  // namespace openaclnn
