#include <algorithm>

#include "cpu/dense/assign.h"
#include "ops/generated/movement.h"
#include "ops/indexing/transfer.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

// `out`, with the shape of the input. A tensor of rank 0 unfolds as a vector of one element does.
Subview unfolded_input(const UnfoldGrad& call) {
  return at_least_vector(Subview(*call.out).reshape(Extents(call.input_sizes)));
}

}  // namespace

Status UnfoldGrad::check() const {
  TRY(require_supported_dtype(plan, grad_out));
  if (input_sizes.size() + 1 != grad_out->rank) {
    return invalid("inputSizes has {} entries, but needs one fewer than the {} axes of gradOut",
                   input_sizes.size(), grad_out->rank);
  }
  TRY(require_result(grad_out->dtype, Extents(input_sizes), out));
  const Subview input = unfolded_input(*this);
  TRY(require_axis({"dim"}, dim, input));
  const size_t axis = checked_axis(dim, input);
  TRY(require_at_least({"step"}, step, 1));
  const int64_t extent = input.axes()[axis].extent;
  if (size < 0 || size > extent)
    return invalid("size is {}, but must be from 0 to {}, the extent of axis {}", size, extent,
                   axis);

  Extents shape(input_sizes);
  if (!shape.empty()) shape[axis] = std::min((extent - size) / step, INT64_MAX - 1) + 1;
  shape.push_back(size);
  return require_shape(grad_out, shape);
}

Status UnfoldGrad::run() const {
  if (grad_out->empty()) {
    cpu::fill_with_zeros(*out);
    return kOk;
  }
  const Subview input = unfolded_input(*this);
  const size_t axis = checked_axis(dim, input);
  const Subview windows = input_sizes.empty() ? Subview(*grad_out).unsqueeze(0)
                                              : Subview(*grad_out).movedim(input.rank, axis + 1);
  cpu::Temporary index(ACL_INT64, {windows.axes()[axis].extent, size});
  for (int64_t i = 0; i < index.count; ++i)
    index.elements<int64_t>()[i] = i / size * step + i % size;
  const Positions positions(std::move(index));
  const auto select = [&](const View& target) { return Selection::along(target, axis, positions); };
  scatter_gradient(Extents(input), grad_out->dtype, select, windows, *out);
  return kOk;
}

}  // namespace openaclnn
