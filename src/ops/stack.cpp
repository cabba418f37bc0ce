#include <algorithm>
#include <array>

#include "aclnnop/aclnn_stack.h"
#include "dispatch/two_phase.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

constexpr Operator kStack{.name = "aclnnStack", .null_operand_status = ACLNN_ERR_INNER_NULLPTR};

constexpr DTypeSet kTypes = {ACL_FLOAT,  ACL_FLOAT16, ACL_BF16,  ACL_DOUBLE,    ACL_INT8,
                             ACL_INT16,  ACL_INT32,   ACL_INT64, ACL_UINT8,     ACL_UINT16,
                             ACL_UINT32, ACL_UINT64,  ACL_BOOL,  ACL_COMPLEX64, ACL_COMPLEX128};
constexpr Support kSupport{.all = kTypes,
                           .atlas_training_inference = kTypes.without({ACL_BF16}),
                           .atlas_a2_a3 = kTypes,
                           .ascend_950 = kTypes};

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

bool same_shape(std::span<const Axis> a, std::span<const Axis> b) {
  return std::ranges::equal(a, b, {}, &Axis::extent, &Axis::extent);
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
  if (same_shape(out.axes(), stacked)) return kOk;
  return invalid("out has shape {}, but needs {}", Shape{out.axes()}, Shape{stacked});
}

Status plan_stack(Plan& plan, const Chip* chip, int64_t dim) {
  const Operands tensors = plan[0];
  const Operands out = plan[1];

  if (tensors.empty()) return invalid("tensors is empty, but needs at least one member");
  TRY(require_dtype(tensors, kSupport, chip));
  TRY(require_dtype(out, kSupport, chip));
  DType common = ACL_DT_UNDEFINED;
  TRY(find_common_dtype(tensors, common));
  if (!can_cast(common, out[0].dtype)) {
    return bad_type("out has dtype {}, to which the common dtype of tensors, {}, cannot be cast",
                    out[0].dtype, common);
  }
  TRY(require_rank(ACLNN_ERR_PARAM_INVALID, tensors, kMaxKernelRank - 1));
  const int64_t rank = tensors[0].rank;
  if (dim < -(rank + 1) || dim > rank) {
    return bad_index("dim is {}, but for tensors of rank {} it must be in [{}, {}]", dim, rank,
                     -(rank + 1), rank);
  }
  const auto axis = static_cast<size_t>(dim < 0 ? dim + rank + 1 : dim);
  TRY(require_shapes(tensors, axis, out[0]));

  plan.step = StackStep{tensors.id, out.id, axis, common};
  return kOk;
}

}  // namespace
}  // namespace openaclnn

using namespace openaclnn;

aclnnStatus aclnnStackGetWorkspaceSize(const aclTensorList* tensors, int64_t dim, aclTensor* out,
                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(
      __func__, kStack, {{"tensors", Role::input, tensors}, {"out", Role::output, out}},
      [&](Plan& plan, const Chip* chip) { return plan_stack(plan, chip, dim); }, workspaceSize,
      executor);
}

aclnnStatus aclnnStack(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                       aclrtStream stream) {
  return phase_two(kStack, executor, {workspace, workspaceSize, stream});
}
