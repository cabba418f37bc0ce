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

bool is_index_dtype(DType dtype) { return dtype == ACL_INT32 || dtype == ACL_INT64; }

bool has_shape_of_nothing(const View& member) { return member.rank == 1 && member.empty(); }

// A member of shape [0] with the type of the tensor skips its axis. With a tensor of INT32 or
// INT64, an empty index looks the same.
bool is_doubtful(const View& tensor, const View& member) {
  return has_shape_of_nothing(member) && member.dtype == tensor.dtype &&
         is_index_dtype(member.dtype);
}

// Which axes are indexed, and the shape of what they select.
struct Subscript {
  // Takes the first reading of the doubtful members whose shape passes `require_fit`.
  // Addresses are a hint only where that can correct them.
  Status parse(const Operand& tensor, const Operands& indices, bool heeds_addresses,
               FunctionRef<Status()> require_fit) {
    if (indices.size() > tensor->rank) {
      return bad_index("indices has {} members, but {} has only {} axes", indices.size(),
                       tensor.name(), tensor->rank);
    }
    uint32_t certain = 0, doubtful = 0, likely = 0;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      const View& member = indices[axis];
      const uint32_t bit = uint32_t{1} << axis;
      if (is_doubtful(*tensor, member)) {
        doubtful |= bit;
        // Nobody need skip the last axis, and what stands for a skipped one needs no memory.
        if (axis + 1 == indices.size() || (heeds_addresses && member.data != nullptr))
          likely |= bit;
      } else if (!has_shape_of_nothing(member) || is_index_dtype(member.dtype)) {
        certain |= bit;
      }
    }

    const auto with_empty_indices = [&](uint32_t empty) -> Status {
      TRY(select(*tensor, indices, certain | empty));
      return require_fit();
    };
    if (doubtful == 0) return with_empty_indices(0);
    // To try every set of them could take millions of steps, so each gets one turn.
    const auto fits_with = [&](uint32_t empty) {
      return with_empty_indices(likely | empty).ok() || with_empty_indices(empty).ok();
    };
    bool fits = fits_with(0);
    for (uint32_t bit = 1; bit <= doubtful && !fits; bit <<= 1)
      fits = (doubtful & bit) != 0 && fits_with(bit);
    if (!fits) return with_empty_indices(certain != 0 ? 0 : likely);
    cause().clear();  // That of a reading which did not fit.
    return kOk;
  }

  Status select(const View& tensor, const Operands& indices, uint32_t axes) {
    if (axes == 0) return invalid("indices selects along no axis, but needs at least one");
    indexed = axes;
    Broadcast common;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      if ((indexed >> axis & 1) == 0) continue;
      const View& index = indices[axis];
      TRY(require_integers(indices.label(index), index.dtype));
      if (!common.include(index)) {
        return bad_index("{} has shape {}, which cannot be broadcast with the indices before it",
                         indices.label(index), Shape{index.axes()});
      }
    }
    shape = {};
    for (size_t axis = 0; axis < tensor.rank; ++axis) {
      if (axis == place_of_index_axes(indexed)) shape.append(Extents(common.axes()));
      if ((indexed >> axis & 1) == 0) shape.push_back(tensor.axes()[axis].extent);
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
    if (is_index_dtype(dtype)) return kOk;
    if (dtype == ACL_BOOL || dtype == ACL_UINT8)
      return unimplemented("{} has dtype {}, and so is a mask", label, dtype);
    return bad_type("{} has dtype {}, but needs INT32 or INT64", label, dtype);
  }

  uint32_t indexed = 0;
  Extents shape;
};

Status parse_subscript(const Index& call, Subscript& subscript) {
  // Every reading that selects nothing has the same effect, whatever its shape.
  const bool may_be_any_empty =
      call.out->empty() && std::ranges::any_of(call.indices, [&](const View& member) {
        return is_doubtful(*call.self, member);
      });
  return subscript.parse(call.self, call.indices, !call.out->lacks_shape, [&] {
    const bool is_empty = may_be_any_empty && subscript.shape.count() == 0;
    return require_moved_result(call.self->dtype, is_empty ? Extents(*call.out) : subscript.shape,
                                call.out);
  });
}

Status parse_subscript(const IndexPutImpl& call, Subscript& subscript) {
  TRY(subscript.parse(call.self_ref, call.indices, /*heeds_addresses=*/true,
                      [&] { return require_broadcastable_to(call.values, subscript.shape); }));
  return require_bounded_updates(subscript.shape, call.self_ref);
}

}  // namespace

Status Index::check() const {
  TRY(require_supported_dtype(plan, self));
  Subscript subscript;
  return parse_subscript(*this, subscript);
}

Status Index::run() const {
  if (out->empty()) return kOk;
  Subscript subscript;
  TRY(parse_subscript(*this, subscript));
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
  return parse_subscript(*this, subscript);
}

Status IndexPutImpl::run() const {
  Subscript subscript;
  TRY(parse_subscript(*this, subscript));
  if (subscript.shape.count() == 0) return kOk;
  std::vector<AxisIndex> checked;
  TRY(subscript.read(plan, *self_ref, indices, checked));
  const auto select = [&](const View& target) { return Selection::advanced(target, checked); };
  scatter(*self_ref, select, Subview(*values).expand(subscript.shape),
          accumulate ? Combine::add : Combine::assign, *self_ref);
  return kOk;
}

}  // namespace openaclnn
