// The scatters whose index names whole slices: IndexAdd, IndexCopy and IndexFill.
#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "ops/creation/element.h"
#include "ops/generated/indexing.h"
#include "ops/indexing/transfer.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

class SliceScatter {
 public:
  SliceScatter(const Plan& plan, const Operand& self, int64_t dim, const View& index,
               const Operand& out)
      : plan_(plan),
        self_(self),
        out_(out),
        dim_(dim),
        initial_(at_least_vector(*self)),
        index_(at_least_vector(index)) {}

  Status check(const Operand& source) const {
    TRY(check_target());
    TRY(require_dtype_of(self_, source));
    if (Extents(at_least_vector(*source)) == updates()) return kOk;
    return require_shape(source, updates());
  }

  Status check(const Scalar& value) const {
    TRY(check_target());
    TRY(require_convertible({"value"}, value, self_->dtype));
    return require_bounded_updates(updates(), self_);
  }

  Status run(const View& source, Combine combine, Negative negative = Negative::is_refused) const {
    const size_t axis = checked_axis(dim_, initial_);
    Positions positions;
    TRY(positions.read(plan_, {"index"}, index_, initial_.axes()[axis].extent, negative));
    const auto select = [&](const View& target) {
      return Selection::along(target, axis, positions);
    };
    scatter(initial_, select, at_least_vector(source), combine, *out_);
    return kOk;
  }

  Status run(const Scalar& value) const {
    const Element element(value, self_->dtype);
    return run(element.expand(updates()), Combine::assign, Negative::counts_from_end);
  }

 private:
  Status check_target() const {
    TRY(require_supported_dtype(plan_, self_));
    if (index_.rank > 1) return invalid("index has rank {}, but needs 0 or 1", index_.rank);
    TRY(require_axis({"dim"}, dim_, *self_));
    return require_moved_result(self_->dtype, Extents(*self_), out_);
  }

  Extents updates() const {
    return shape_along(initial_, checked_axis(dim_, initial_), {index_.count});
  }

  const Plan& plan_;
  Operand self_;
  Operand out_;
  int64_t dim_;
  Subview initial_;
  Subview index_;
};

const View& index_view(const Operand& index) { return *index; }

Subview index_view(std::span<const int64_t> index) {
  auto* const first = reinterpret_cast<std::byte*>(const_cast<int64_t*>(index.data()));
  return {first, ACL_INT64, {std::ssize(index)}};
}

template <class Call>
SliceScatter slices_into_out(const Call& call) {
  return {call.plan, call.self, call.dim, index_view(call.index), call.out};
}

template <class Call>
SliceScatter slices_in_place(const Call& call) {
  return {call.plan, call.self_ref, call.dim, index_view(call.index), call.self_ref};
}

}  // namespace

Status IndexAdd::check() const {
  TRY(require_index_dtype(index));
  TRY(slices_into_out(*this).check(source));
  TRY(require_real({"alpha"}, alpha));
  return require_convertible({"alpha"}, alpha, self->dtype);
}

Status IndexAdd::run() const {
  if (alpha.to_double() == 1 || source->empty())
    return slices_into_out(*this).run(*source, Combine::add);
  const cpu::Temporary scaled(combined_type(self->dtype, Combine::add), Extents(*source));
  const Scalar factor = Element(alpha, scaled.dtype).scalar();
  cpu::map(cpu::kMulTS, scaled.dtype, {source, factor}, scaled);
  return slices_into_out(*this).run(scaled, Combine::add);
}

Status IndexCopy::check() const {
  TRY(require_index_dtype(index));
  return slices_into_out(*this).check(source);
}
Status IndexCopy::run() const { return slices_into_out(*this).run(*source, Combine::assign); }

Status InplaceIndexCopy::check() const {
  TRY(require_index_dtype(index));
  return slices_in_place(*this).check(source);
}
Status InplaceIndexCopy::run() const {
  return slices_in_place(*this).run(*source, Combine::assign);
}

Status IndexFill::check() const {
  TRY(require_index_dtype(index));
  return slices_into_out(*this).check(value);
}
Status IndexFill::run() const { return slices_into_out(*this).run(value); }

Status InplaceIndexFill::check() const {
  TRY(require_index_dtype(index));
  return slices_in_place(*this).check(value);
}
Status InplaceIndexFill::run() const { return slices_in_place(*this).run(value); }

Status IndexFillTensor::check() const { return slices_into_out(*this).check(value); }
Status IndexFillTensor::run() const { return slices_into_out(*this).run(value); }

Status InplaceIndexFillTensor::check() const { return slices_in_place(*this).check(value); }
Status InplaceIndexFillTensor::run() const { return slices_in_place(*this).run(value); }

}  // namespace openaclnn
