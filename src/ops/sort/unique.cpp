// The distinct elements of a tensor, or its distinct slices along an axis.
#include <algorithm>
#include <numeric>
#include <optional>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/sort/key_array.h"
#include "ops/generated/sort.h"
#include "ops/rules.h"
#include "ops/set_shape.h"
#include "ops/sort/selection.h"

namespace openaclnn {
namespace {

// The `dim` by which UniqueConsecutive is told to flatten its input.
constexpr int64_t kNoDim = 1000;

// Equal slices of a contiguous tensor, which lie along its first axis.
class SliceGroups {
 public:
  SliceGroups(const Subview& slices, bool only_adjacent)
      : slices_(slices),
        length_(slices.axes()[0].extent),
        width_(slices.count / std::max<int64_t>(length_, 1)),
        keys_(slices, slices.dtype),
        order_(ACL_INT64, {length_}),
        inverse_(ACL_INT64, {length_}),
        counts_(ACL_INT64, {length_}) {
    auto* const order = order_.elements<int64_t>();
    std::iota(order, order + length_, int64_t{0});
    if (!only_adjacent && length_ > 0) sort(order);

    // The order gives way to the first slice of each group.
    auto* const counts = counts_.elements<int64_t>();
    for (int64_t i = 0; i < length_; ++i) {
      const int64_t slice = order[i];
      if (i == 0 || !are_equal(order[found_ - 1], slice)) {
        order[found_] = slice;
        counts[found_++] = 0;
      }
      ++counts[found_ - 1];
      inverse_.elements<int64_t>()[slice] = found_ - 1;
    }
  }

  int64_t found() const { return found_; }
  const View& inverse() const { return inverse_; }
  Subview counts() const { return counts_.narrow(0, 0, found_); }

  void copy_one_of_each(std::byte* to) const {
    const std::span firsts(order_.elements<const int64_t>(), static_cast<size_t>(found_));
    if (width_ == 1) return take_elements(slices_.first(), slices_.size, firsts, to);
    const int64_t bytes = width_ * slices_.size;
    for (const int64_t slice : firsts) to = std::copy_n(slices_.first() + slice * bytes, bytes, to);
  }

 private:
  std::span<const int64_t> keys_of(int64_t slice) const {
    return keys_.all().subspan(static_cast<size_t>(slice * width_), static_cast<size_t>(width_));
  }

  bool are_equal(int64_t a, int64_t b) const {
    return std::ranges::equal(keys_of(a), keys_of(b),
                              [this](int64_t x, int64_t y) { return keys_.are_equal(x, y); });
  }

  void sort(int64_t* order) const {
    if (width_ == 1) {
      const cpu::Selector selector{cpu::Selector::all};
      const cpu::Temporary scratch(ACL_UINT8, {selector.scratch_bytes(length_)});
      return selector.choose(keys_, slices_.first(), length_, order, scratch.data);
    }
    std::sort(order, order + length_, [this](int64_t a, int64_t b) {
      const auto [in_a, in_b] = std::ranges::mismatch(keys_of(a), keys_of(b));
      return in_a != keys_of(a).end() ? *in_a < *in_b : a < b;
    });
  }

  Subview slices_;
  int64_t length_;
  int64_t width_;
  cpu::KeyArray keys_;
  cpu::Temporary order_;
  cpu::Temporary inverse_;
  cpu::Temporary counts_;
  int64_t found_ = 0;
};

// For an output whose shape the launch sets. It is `largest` if nothing is repeated.
Status require_distinct_output(DType result, const Extents& largest, const Operand& out) {
  if (!out) return kOk;
  TRY(describe_omitted(result, largest, out));
  TRY(require_castable(result, {out.name()}, out->dtype));
  return require_packed(out);
}

struct Deduplication {
  Status check() const {
    TRY(require_supported_dtype(plan, self));
    Extents inverse_shape(*self);
    if (dim) {
      TRY(require_rank_between(self, 1, kMaxRank));
      TRY(require_axis({"dim"}, *dim, *self));
      const size_t axis = checked_axis(*dim, *self);
      inverse_shape = {self->axes()[axis].extent};
      if (self->empty() && inverse_shape[0] != 0) {
        return invalid("self has shape {}, but its slices along axis {} need at least one element",
                       Shape{self->axes()}, axis);
      }
    }
    TRY(require_distinct_output(self->dtype, dim ? Extents(*self) : Extents{self->count}, values));
    TRY(require_result(ACL_INT64, inverse_shape, inverse));
    TRY(require_distinct_output(ACL_INT64, {inverse_shape.count()}, counts));
    // Any output that is still not described is one that a flag turns off.
    for (const Parameter& parameter : plan.parameters()) {
      if (parameter.is_written()) TRY(describe_unused(ACL_INT64, {plan.operands(parameter)}));
    }
    return kOk;
  }

  Status run() const {
    const size_t axis = dim ? checked_axis(*dim, *self) : 0;
    const cpu::DenseInput dense(dim ? Subview(*self).movedim(axis, 0) : Subview(*self),
                                self->dtype);
    const Subview slices = dim ? dense.view() : dense.view().reshape({self->count});
    const SliceGroups groups(slices, only_adjacent);

    Extents shape(slices);
    shape[0] = groups.found();
    const cpu::Temporary distinct(self->dtype, shape);
    groups.copy_one_of_each(distinct.data);
    const Subview result = distinct.movedim(0, axis);

    TRY(require_settable(values, Extents(result)));
    if (counts) TRY(require_settable(counts, {groups.found()}));
    TRY(set_shape(values, Extents(result)));
    if (counts) TRY(set_shape(counts, {groups.found()}));
    write_packed(result, values);
    if (inverse) cpu::assign(groups.inverse(), *inverse);
    if (counts) write_packed(groups.counts(), counts);
    return kOk;
  }

  const Plan& plan;
  Operand self;
  Operand values;
  Operand inverse;  // These two are absent if they are not asked for.
  Operand counts = {};
  std::optional<int64_t> dim = {};
  bool only_adjacent = false;
};

template <class Op>
Deduplication deduplication_with(const Op& op, const Operand& counts) {
  return {op.plan, op.self, op.value_out, op.return_inverse ? op.inverse_out : Operand{}, counts};
}

Deduplication deduplication(const Unique& op) { return deduplication_with(op, {}); }

Deduplication deduplication(const Unique2& op) {
  return deduplication_with(op, op.return_counts ? op.counts_out : Operand{});
}

Deduplication deduplication(const UniqueDim& op) {
  Deduplication call = deduplication_with(op, op.counts_out);
  call.dim = op.dim;
  return call;
}

Deduplication deduplication(const UniqueConsecutive& op) {
  Deduplication call = deduplication_with(op, op.return_counts ? op.counts_out : Operand{});
  if (op.dim != kNoDim) call.dim = op.dim;
  call.only_adjacent = true;
  return call;
}

}  // namespace

Status Unique::check() const { return deduplication(*this).check(); }
Status Unique::run() const { return deduplication(*this).run(); }

Status Unique2::check() const { return deduplication(*this).check(); }
Status Unique2::run() const { return deduplication(*this).run(); }

Status UniqueDim::check() const { return deduplication(*this).check(); }
Status UniqueDim::run() const { return deduplication(*this).run(); }

Status UniqueConsecutive::check() const { return deduplication(*this).check(); }
Status UniqueConsecutive::run() const { return deduplication(*this).run(); }

}  // namespace openaclnn
