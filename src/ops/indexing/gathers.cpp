// The gathers with one index.
#include "ops/generated/indexing.h"
#include "ops/indexing/transfer.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

// IndexSelect, GatherV2 and Embedding.
struct SliceGather {
  Status check() const { return check(Extents(*index)); }

  // `selected` takes the place of the axis.
  Status check(const Extents& selected) const {
    TRY(require_supported_dtype(plan, self));
    TRY(require_index_dtype(index));
    TRY(require_axis({"dim"}, dim, *self));
    const size_t axis = checked_axis(dim, *self);
    return require_moved_result(self->dtype, shape_along(at_least_vector(*self), axis, selected),
                                out);
  }

  Status run() const {
    const Subview tensor = at_least_vector(*self);
    const size_t axis = checked_axis(dim, tensor);
    Positions positions;
    TRY(positions.read(plan, {index.name()}, *index, tensor.axes()[axis].extent));
    if (!out->empty()) gather(plan, Selection::along(tensor, axis, positions), out);
    return kOk;
  }

  const Plan& plan;
  Operand self;
  int64_t dim;
  Operand index;
  Operand out;
};

}  // namespace

Status GatherV2::check() const { return SliceGather{plan, self, dim, index, out}.check(); }

Status GatherV2::run() const { return SliceGather{plan, self, dim, index, out}.run(); }

Status IndexSelect::check() const {
  TRY(require_rank_between(index, 0, 1));
  // The result has the rank of `self`, whatever that of the index.
  const bool is_number = self->rank == 0 && index->count == 1;
  return SliceGather{plan, self, dim, index, out}.check(is_number ? Extents{}
                                                                  : Extents{index->count});
}

Status IndexSelect::run() const { return SliceGather{plan, self, dim, index, out}.run(); }

Status Embedding::check() const {
  TRY(require_rank_between(weight, 2, 2));
  return SliceGather{plan, weight, 0, indices, out}.check();
}

Status Embedding::run() const { return SliceGather{plan, weight, 0, indices, out}.run(); }

Status Gather::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_axis({"dim"}, dim, *self));
  const size_t axis = checked_axis(dim, *self);
  TRY(require_index_within(index, self, axis));
  return require_moved_result(self->dtype, Extents(*index), out);
}

Status Gather::run() const {
  if (index->empty()) return kOk;
  const Subview tensor = at_least_vector(*self);
  const size_t axis = checked_axis(dim, tensor);
  Positions positions;
  TRY(positions.read(plan, {"index"}, at_least_vector(*index), tensor.axes()[axis].extent));
  gather(plan, Selection::elementwise(tensor, axis, positions), out);
  return kOk;
}

Status Take::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_index_dtype(index));
  return require_moved_result(self->dtype, Extents(*index), out);
}

Status Take::run() const {
  if (index->empty()) return kOk;
  Positions positions;
  TRY(positions.read(plan, {"index"}, *index, self->count, Negative::counts_from_end));
  gather(plan, Selection::flat(*self, positions), out);
  return kOk;
}

}  // namespace openaclnn
