#include <algorithm>
#include <array>

#include "cpu/steps/steps.h"
#include "ops/generated/pages.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Status find_common_dtype(const Operands& tensors, DType& common) {
  common = tensors[0].dtype;
  if (!tensors.traits().dtypes().has_several()) return kOk;
  for (const View& view : tensors) {
    const auto promoted = promote(common, view.dtype);
    if (!promoted) {
      return bad_type("{} has dtype {}, which has no common dtype with the {} of those before it",
                      tensors.label(view), view.dtype, common);
    }
    common = *promoted;
  }
  return kOk;
}

size_t new_axis(int64_t dim, const View& input) {
  return static_cast<size_t>(dim < 0 ? dim + input.rank + 1 : dim);
}

Status require_shapes(const Operands& tensors, size_t axis, const View& out) {
  const auto shape = tensors[0].axes();
  for (const View& view : tensors) {
    if (!same_shape(view.axes(), shape)) {
      return invalid("{} has shape {}, but needs that of tensors[0], {}", tensors.label(view),
                     Shape{view.axes()}, Shape{shape});
    }
  }
  std::array<Axis, kMaxKernelRank> axes{};
  for (size_t i = 0; i < shape.size(); ++i) axes[i < axis ? i : i + 1] = shape[i];
  axes[axis].extent = std::ssize(tensors);
  const std::span stacked(axes.data(), shape.size() + 1);
  if (out.lacks_shape) return describe_omitted(out.dtype, Extents(stacked), {"out"}, out);
  if (same_shape(out.axes(), stacked)) return kOk;
  return invalid("out has shape {}, but needs {}", Shape{out.axes()}, Shape{stacked});
}

}  // namespace

Status Stack::check() const {
  if (tensors.empty()) return invalid("tensors is empty, but needs at least one member");
  TRY(require_dtype_of_page(plan, tensors));
  TRY(require_dtype_of_page(plan, out));
  DType common = ACL_DT_UNDEFINED;
  TRY(find_common_dtype(tensors, common));
  infer_dtype(*out, common);
  if (!can_cast(common, out->dtype)) {
    return bad_type("out has dtype {}, to which the common dtype of tensors, {}, cannot be cast",
                    out->dtype, common);
  }
  TRY(require_rank(ACLNN_ERR_PARAM_INVALID, tensors, kMaxKernelRank - 1));
  const int64_t rank = tensors[0].rank;
  if (dim < -(rank + 1) || dim > rank) {
    return bad_index("dim is {}, but for tensors of rank {} it must be in [{}, {}]", dim, rank,
                     -(rank + 1), rank);
  }
  return require_shapes(tensors, new_axis(dim, tensors[0]), *out);
}

Status Stack::run() const {
  DType common = ACL_DT_UNDEFINED;
  TRY(find_common_dtype(tensors, common));
  cpu::stack(tensors, new_axis(dim, tensors[0]), common, *out);
  return kOk;
}

}  // namespace openaclnn
