// PyTorch's advanced indexing: Index and IndexPutImpl.
#include <algorithm>
#include <vector>

#include "core/broadcast.h"
#include "ops/generated/indexing.h"
#include "ops/indexing/transfer.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

bool has_shape_of_nothing(const View& index) { return index.rank == 1 && index.empty(); }

// A member of shape [0] with the type of the tensor skips its axis. For a tensor of INT32 or INT64
// that could also be an empty index, which the last member is taken for: nobody need skip there.
bool skips_axis(const View& tensor, const Operands& indices, const View& index) {
  if (!has_shape_of_nothing(index)) return false;
  if (index.dtype != ACL_INT32 && index.dtype != ACL_INT64) return true;
  return index.dtype == tensor.dtype && &index != &indices.back();
}

// Which axes are indexed, and the shape of what they select.
struct Subscript {
  Status parse(const Operand& tensor, const Operands& indices) {
    if (indices.size() > tensor->rank) {
      return bad_index("indices has {} members, but {} has only {} axes", indices.size(),
                       tensor.name(), tensor->rank);
    }
    Broadcast common;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      const View& index = indices[axis];
      if (skips_axis(*tensor, indices, index)) continue;
      TRY(require_integers(indices.label(index), index.dtype));
      if (!common.include(index)) {
        return bad_index("{} has shape {}, which cannot be broadcast with the indices before it",
                         indices.label(index), Shape{index.axes()});
      }
      indexed |= uint32_t{1} << axis;
    }
    if (indexed == 0) return invalid("indices selects along no axis, but needs at least one");

    for (size_t axis = 0; axis < tensor->rank; ++axis) {
      if (axis == place_of_index_axes(indexed)) shape.append(Extents(common.axes()));
      if ((indexed >> axis & 1) == 0) shape.push_back(tensor->axes()[axis].extent);
    }
    return kOk;
  }

  Status read(const Plan& plan, const View& tensor, const Operands& indices,
              std::vector<AxisIndex>& checked) const {
    checked.reserve(indices.size());
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      if ((indexed >> axis & 1) == 0) continue;
      Positions positions;
      TRY(positions.read(plan, indices.label(indices[axis]), indices[axis],
                         tensor.axes()[axis].extent, Negative::counts_from_end));
      checked.push_back({axis, std::move(positions)});
    }
    return kOk;
  }

  static Status require_integers(Label label, DType dtype) {
    if (dtype == ACL_INT32 || dtype == ACL_INT64) return kOk;
    if (dtype == ACL_BOOL || dtype == ACL_UINT8)
      return unimplemented("{} has dtype {}, and so is a mask", label, dtype);
    return bad_type("{} has dtype {}, but needs INT32 or INT64", label, dtype);
  }

  uint32_t indexed = 0;
  Extents shape;
};

// Whether a member that was taken to skip its axis may have been meant as an empty index.
bool may_select_nothing(const View& tensor, const Operands& indices) {
  return (tensor.dtype == ACL_INT32 || tensor.dtype == ACL_INT64) &&
         std::ranges::any_of(indices, has_shape_of_nothing);
}

}  // namespace

Status Index::check() const {
  TRY(require_supported_dtype(plan, self));
  Subscript subscript;
  TRY(subscript.parse(self, indices));
  const bool is_empty = out->empty() && may_select_nothing(*self, indices);
  return require_moved_result(self->dtype, is_empty ? Extents(*out) : subscript.shape, out);
}

Status Index::run() const {
  if (out->empty()) return kOk;
  Subscript subscript;
  TRY(subscript.parse(self, indices));
  std::vector<AxisIndex> checked;
  TRY(subscript.read(plan, *self, indices, checked));
  gather(plan, Selection::advanced(*self, checked), out);
  return kOk;
}

Status IndexPutImpl::check() const {
  TRY(require_supported_dtype(plan, self_ref));
  TRY(require_dtype_of(self_ref, values));
  TRY(require_combinable(self_ref, accumulate ? Combine::add : Combine::assign));
  Subscript subscript;
  TRY(subscript.parse(self_ref, indices));
  TRY(require_bounded_updates(subscript.shape, self_ref));
  return require_broadcastable_to(values, subscript.shape);
}

Status IndexPutImpl::run() const {
  Subscript subscript;
  TRY(subscript.parse(self_ref, indices));
  if (subscript.shape.count() == 0) return kOk;
  std::vector<AxisIndex> checked;
  TRY(subscript.read(plan, *self_ref, indices, checked));
  const auto select = [&](const View& target) { return Selection::advanced(target, checked); };
  scatter(*self_ref, select, Subview(*values).expand(subscript.shape),
          accumulate ? Combine::add : Combine::assign, *self_ref);
  return kOk;
}

}  // namespace openaclnn
