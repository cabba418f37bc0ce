// Repetition by fixed counts, which is a copy from a view with further axes of stride 0.
#include <array>

#include "cpu/dense/assign.h"
#include "ops/generated/movement.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

// Builds that view, and the shape of the result, an axis at a time.
class Repetition {
 public:
  explicit Repetition(const Operand& self) : self_(self) {}

  // The next axis of the result runs through both of these.
  Status add(Axis outer, Axis inner) {
    int64_t extent = 0;
    if (__builtin_mul_overflow(outer.extent, inner.extent, &extent))
      return invalid("repeats makes axis {} longer than INT64 can count", shape_.size());
    shape_.push_back(extent);
    for (const Axis& axis : {outer, inner}) {
      if (axis.extent != 1) axes_[rank_++] = axis;
    }
    return kOk;
  }

  // Each element along `axis` comes so many times in a row.
  Status interleave(size_t axis, int64_t repeats) {
    TRY(require_at_least({"repeats"}, repeats, 0));
    const Subview input = at_least_vector(*self_);
    for (size_t i = 0; i < input.rank; ++i) TRY(add(input.axes()[i], {i == axis ? repeats : 1, 0}));
    return kOk;
  }

  const Extents& shape() const { return shape_; }

  Status check(const Extents& result, const Operand& out) const {
    TRY(require_moved_result(self_->dtype, result, out));
    if (out->empty() || rank_ <= kMaxRank) return kOk;
    return unimplemented("self and repeats have {} extents above 1, which is over {}", rank_,
                         kMaxRank);
  }

  void write(const View& out) const {
    if (!out.empty()) cpu::assign(Subview(*self_).as_strided({axes_.data(), rank_}), out);
  }

 private:
  Operand self_;
  Extents shape_;
  std::array<Axis, 2 * kMaxRank> axes_{};
  size_t rank_ = 0;
};

Status tile(const Repeat& call, Repetition& tiles) {
  const size_t added = call.repeats.size() - call.self->rank;
  for (size_t i = 0; i < call.repeats.size(); ++i) {
    TRY(require_at_least({"repeats", static_cast<int64_t>(i)}, call.repeats[i], 0));
    TRY(tiles.add({call.repeats[i], 0}, i < added ? Axis{1, 0} : call.self->axes()[i - added]));
  }
  return kOk;
}

Status require_output_size(int64_t given, int64_t length) {
  if (given == length) return kOk;
  return invalid("outputSize is {}, but the repetitions make {}", given, length);
}

}  // namespace

Status Repeat::check() const {
  TRY(require_supported_dtype(plan, self));
  if (repeats.size() < self->rank || repeats.size() > kMaxRank) {
    return invalid("repeats has {} entries, but for self of rank {} needs {} to {}", repeats.size(),
                   self->rank, self->rank, kMaxRank);
  }
  Repetition tiles(self);
  TRY(tile(*this, tiles));
  return tiles.check(tiles.shape(), out);
}

Status Repeat::run() const {
  Repetition tiles(self);
  TRY(tile(*this, tiles));
  tiles.write(*out);
  return kOk;
}

Status RepeatInterleaveIntWithDim::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_axis({"dim"}, dim, *self));
  const size_t axis = checked_axis(dim, *self);
  Repetition repetition(self);
  TRY(repetition.interleave(axis, repeats));
  TRY(require_output_size(output_size, repetition.shape()[axis]));
  return repetition.check(repetition.shape(), out);
}

Status RepeatInterleaveIntWithDim::run() const {
  Repetition repetition(self);
  TRY(repetition.interleave(checked_axis(dim, *self), repeats));
  repetition.write(*out);
  return kOk;
}

Status RepeatInterleaveInt::check() const {
  TRY(require_supported_dtype(plan, self));
  Repetition repetition(self);
  TRY(repetition.interleave(checked_axis(-1, *self), repeats));
  TRY(require_output_size(output_size, repetition.shape().count()));
  return repetition.check({output_size}, out);
}

Status RepeatInterleaveInt::run() const {
  Repetition repetition(self);
  TRY(repetition.interleave(checked_axis(-1, *self), repeats));
  repetition.write(*out);
  return kOk;
}

}  // namespace openaclnn
