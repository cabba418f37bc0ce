#include "aclnnop/aclnn_foreach_copy.h"
#include "dispatch/two_phase.h"
#include "ops/foreach_rules.h"

namespace openaclnn {
namespace {

constexpr Operator kForeachCopy{"aclnnForeachCopy"};

constexpr DTypeSet kTypes = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_DOUBLE, ACL_INT8,  ACL_UINT8,
                             ACL_INT16, ACL_UINT16,  ACL_INT32, ACL_UINT32, ACL_INT64, ACL_BOOL};
constexpr Support kSupport{.all = kTypes, .atlas_a2_a3 = kTypes, .ascend_950 = kTypes};

Status plan_copy(Plan& plan, const Chip* chip) {
  const Operands x = plan[0];
  const Operands out = plan[1];

  TRY(require_dtype(x, kSupport, chip));
  TRY(require_dtype(out, kSupport, chip));
  TRY(require_same_leading_dtype(x, out));
  TRY(require_one_dtype(x));
  TRY(require_one_dtype(out));
  TRY(require_same_length(ACLNN_ERR_PARAM_INVALID, x, out));
  TRY(require_rank(kTilingError, x, kMaxKernelRank));
  TRY(require_rank(kTilingError, out, kMaxKernelRank));
  TRY(require_room(x, out));

  plan.step = CopyStep{x.id, out.id};
  return kOk;
}

}  // namespace
}  // namespace openaclnn

using namespace openaclnn;

aclnnStatus aclnnForeachCopyGetWorkspaceSize(const aclTensorList* x, const aclTensorList* out,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(__func__, kForeachCopy, {{"x", Role::input, x}, {"out", Role::output, out}},
                   &plan_copy, workspaceSize, executor);
}

aclnnStatus aclnnForeachCopy(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                             aclrtStream stream) {
  return phase_two(kForeachCopy, executor, {workspace, workspaceSize, stream});
}
