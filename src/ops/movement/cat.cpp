#include <algorithm>

#include "core/allocation.h"
#include "cpu/dense/dense.h"
#include "cpu/engine/move.h"
#include "ops/generated/movement.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

struct Joined {
  DType dtype = ACL_DT_UNDEFINED;
  Extents shape{0};
  size_t axis = 0;
};

// PyTorch lets a tensor of shape [0] stand among tensors of any shape.
bool is_left_out(const View& member) { return member.rank == 1 && member.empty(); }

Status find_joined_dtype(const Operands& tensors, DType& common) {
  common = tensors[0].dtype;
  for (const View& member : tensors) {
    TRY(require_cast_exists(tensors.label(member), member.dtype, common));
    const auto promoted = promote(common, member.dtype);
    if (!promoted) {
      return bad_type("{} has dtype {}, which cannot be promoted with the {} of those before it",
                      tensors.label(member), member.dtype, common);
    }
    common = *promoted;
  }
  return kOk;
}

Status find_joined(const Operands& tensors, int64_t dim, Joined& joined) {
  TRY(find_joined_dtype(tensors, joined.dtype));
  const auto model = std::ranges::find_if_not(tensors, is_left_out);
  if (model == tensors.end()) return kOk;
  TRY(require_axis({"dim"}, dim, *model));
  joined.axis = checked_axis(dim, *model);

  int64_t length = 0;
  joined.shape = Extents(*model);
  for (const View& member : tensors) {
    if (is_left_out(member)) continue;
    const Label label = tensors.label(member);
    if (member.rank == 0) return invalid("{} has rank 0, but needs an axis to join along", label);
    if (member.rank == model->rank) joined.shape[joined.axis] = member.axes()[joined.axis].extent;
    if (Extents(member) != joined.shape) {
      return invalid("{} has shape {}, but may differ only along axis {} from {}, which has {}",
                     label, Shape{member.axes()}, joined.axis, tensors.label(*model),
                     Shape{model->axes()});
    }
    if (__builtin_add_overflow(length, joined.shape[joined.axis], &length))
      return invalid("{} makes axis {} longer than INT64 can count", label, joined.axis);
  }
  joined.shape[joined.axis] = length;
  return kOk;
}

}  // namespace

Status Cat::check() const {
  if (tensors.empty()) return invalid("tensors is empty, but needs at least one member");
  TRY(require_supported_dtype(plan, tensors));
  Joined joined;
  TRY(find_joined(tensors, dim, joined));
  return require_moved_result(joined.dtype, joined.shape, out);
}

Status Cat::run() const {
  if (out->empty()) return kOk;
  Joined joined;
  TRY(find_joined(tensors, dim, joined));
  const cpu::DenseOutput result(plan, out, joined.dtype);
  const Subview whole = result.view().reshape(joined.shape);

  InlineArray<int64_t, 16> bounds(tensors.size() + 1);
  const std::span starts = bounds.span();
  starts[0] = 0;
  int64_t traffic = 0;
  for (size_t k = 0; k < tensors.size(); ++k) {
    starts[k + 1] = starts[k] + (tensors[k].empty() ? 0 : tensors[k].axes()[joined.axis].extent);
    if (!tensors[k].empty()) traffic += cpu::traffic_of(tensors[k], whole);
  }

  // One pass for all, so that many small members are shared among threads too.
  const cpu::Pass pass(traffic);
  const auto move_member = [&](size_t k, cpu::Share share) {
    const View& member = tensors[k];
    cpu::move(member, whole.narrow(joined.axis, starts[k], starts[k + 1] - starts[k]),
              cpu::Transform::cast(pass.kernels, member.dtype, member.dtype, whole.dtype), pass,
              share);
  };
  if (joined.shape.count(0, joined.axis) == 1 && pass.is_parallel(traffic)) {
    pass.split_list(
        tensors.size(), [&](size_t k) { return cpu::weight_of(tensors[k], whole); }, move_member);
  } else {
    // The members interleave, so each thread takes the same rows of all.
    pass.split(traffic, [&](cpu::Share share) {
      for (size_t k = 0; k < tensors.size(); ++k) move_member(k, share);
    });
  }
  result.finish();
  return kOk;
}

}  // namespace openaclnn
