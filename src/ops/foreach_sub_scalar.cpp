#include "aclnnop/aclnn_foreach_sub_scalar.h"
#include "dispatch/two_phase.h"
#include "ops/foreach_rules.h"

namespace openaclnn {
namespace {

constexpr Operator kForeachSubScalar{"aclnnForeachSubScalar"};

constexpr DTypeSet kTypes = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32};
constexpr DTypeSet kScalarTypes = kTypes.without({ACL_BF16});
constexpr Support kSupport{.all = kTypes, .atlas_a2_a3 = kTypes};

Status require_suitable_dtype(const View& scalar, const Operands& x) {
  if (x.empty()) return kOk;
  const DType needed = x[0].dtype == ACL_BF16 ? ACL_FLOAT : x[0].dtype;
  if (scalar.dtype == needed) return kOk;
  return bad_type("scalar has dtype {}, but needs {} because x[0] has {}", scalar.dtype, needed,
                  x[0].dtype);
}

Status plan_subtraction(Plan& plan, const Chip* chip) {
  const Operands x = plan[0];
  const Operands scalar = plan[1];
  const Operands out = plan[2];

  TRY(require_dtype(x, kSupport, chip));
  TRY(require_dtype(scalar, kScalarTypes));
  TRY(require_dtype(out, kSupport, chip));
  TRY(require_same_leading_dtype(x, out));
  TRY(require_suitable_dtype(scalar[0], x));
  TRY(require_one_dtype(x));
  TRY(require_one_dtype(out));
  TRY(require_same_length(kTilingError, x, out));
  for (const Operands& operands : {x, scalar, out}) {
    TRY(require_rank(kTilingError, operands, kMaxKernelRank));
  }
  if (scalar[0].count != 1) {
    return fail(kTilingError, "scalar has {} elements, but needs exactly 1", scalar[0].count);
  }
  TRY(require_room(x, out));

  plan.step = SubtractStep{x.id, scalar.id, out.id};
  return kOk;
}

}  // namespace
}  // namespace openaclnn

using namespace openaclnn;

aclnnStatus aclnnForeachSubScalarGetWorkspaceSize(const aclTensorList* x, const aclTensor* scalar,
                                                  const aclTensorList* out, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  return phase_one(
      __func__, kForeachSubScalar,
      {{"x", Role::input, x}, {"scalar", Role::input, scalar}, {"out", Role::output, out}},
      &plan_subtraction, workspaceSize, executor);
}

aclnnStatus aclnnForeachSubScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                  aclrtStream stream) {
  return phase_two(kForeachSubScalar, executor, {workspace, workspaceSize, stream});
}
