// The scatters whose index has an element for each update.
#include "cpu/dense/assign.h"
#include "ops/creation/element.h"
#include "ops/generated/indexing.h"
#include "ops/indexing/transfer.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

struct ElementScatter {
  Status check(const Operand& src) const {
    TRY(check_target());
    TRY(require_dtype_of(self, src));
    return require_index_within(index, src, std::nullopt);
  }

  Status check(const Scalar& value) const {
    TRY(check_target());
    return require_convertible({"value"}, value, self->dtype);
  }

  Status run(const Operand& src) const {
    Subview used = at_least_vector(*src);
    for (size_t i = 0; i < used.rank && !index->empty(); ++i)
      used = used.narrow(i, 0, i < index->rank ? index->axes()[i].extent : 1);
    return update_from(used);
  }

  Status run(const Scalar& value) const {
    const Element element(value, combined_type(self->dtype, combine()));
    return update_from(element.expand(Extents(at_least_vector(*index))));
  }

  Combine combine() const { return static_cast<Combine>(reduce); }

  Status check_target() const {
    TRY(require_supported_dtype(plan, self));
    if (reduce < 0 || reduce > 2)
      return invalid("reduce is {}, but must be 0 (assign), 1 (add) or 2 (multiply)", reduce);
    TRY(require_combinable(self, combine()));
    TRY(require_axis({"dim"}, dim, *self));
    const size_t axis = checked_axis(dim, *self);
    TRY(require_index_within(index, self, axis));
    return require_moved_result(self->dtype, Extents(*self), out);
  }

  Status update_from(const View& source) const {
    if (index->empty()) {
      cpu::assign(*self, *out);
      return kOk;
    }
    const Subview initial = at_least_vector(*self);
    const size_t axis = checked_axis(dim, initial);
    Positions positions;
    TRY(positions.read(plan, {"index"}, at_least_vector(*index), initial.axes()[axis].extent));
    const auto select = [&](const View& target) {
      return Selection::elementwise(target, axis, positions);
    };
    scatter(initial, select, source, combine(), *out);
    return kOk;
  }

  const Plan& plan;
  Operand self;
  int64_t dim;
  Operand index;
  int64_t reduce;
  Operand out;
};

template <class Call>
ElementScatter scatter_into_out(const Call& call, int64_t reduce) {
  return {call.plan, call.self, call.dim, call.index, reduce, call.out};
}

template <class Call>
ElementScatter scatter_in_place(const Call& call) {
  return {call.plan, call.self_ref, call.dim, call.index, call.reduce, call.self_ref};
}

constexpr auto kAdding = static_cast<int64_t>(Combine::add);

}  // namespace

Status Scatter::check() const { return scatter_into_out(*this, reduce).check(src); }
Status Scatter::run() const { return scatter_into_out(*this, reduce).run(src); }

Status ScatterValue::check() const { return scatter_into_out(*this, reduce).check(value); }
Status ScatterValue::run() const { return scatter_into_out(*this, reduce).run(value); }

Status ScatterAdd::check() const { return scatter_into_out(*this, kAdding).check(src); }
Status ScatterAdd::run() const { return scatter_into_out(*this, kAdding).run(src); }

Status InplaceScatter::check() const { return scatter_in_place(*this).check(src); }
Status InplaceScatter::run() const { return scatter_in_place(*this).run(src); }

Status InplaceScatterValue::check() const { return scatter_in_place(*this).check(value); }
Status InplaceScatterValue::run() const { return scatter_in_place(*this).run(value); }

}  // namespace openaclnn
