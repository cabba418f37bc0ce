#include "aclnnop/aclnn_put.h"
#include "dispatch/two_phase.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

constexpr Operator kInplacePut{"aclnnInplacePut"};

constexpr DTypeSet kTypes = {ACL_BOOL,   ACL_FLOAT, ACL_FLOAT16,   ACL_BF16,
                             ACL_DOUBLE, ACL_INT8,  ACL_INT16,     ACL_INT32,
                             ACL_INT64,  ACL_UINT8, ACL_COMPLEX64, ACL_COMPLEX128};
constexpr Support kSupport{
    .all = kTypes,
    .atlas_training_inference = kTypes.without({ACL_BF16, ACL_COMPLEX64, ACL_COMPLEX128}),
    .atlas_a2_a3 = kTypes,
    .ascend_950 = kTypes};

Status plan_put(Plan& plan, const Chip* chip, bool accumulate) {
  const Operands self = plan[0];
  const Operands index = plan[1];
  const Operands source = plan[2];

  TRY(require_dtype(self, kSupport, chip));
  TRY(require_dtype(index, {ACL_INT32, ACL_INT64}));
  TRY(require_same_dtype(ACLNN_ERR_PARAM_INVALID, {"source"}, source[0], {"selfRef"}, self[0]));
  for (const Operands& operands : {self, index, source}) {
    TRY(require_rank(ACLNN_ERR_PARAM_INVALID, operands, kMaxKernelRank));
  }
  if (index[0].count != source[0].count) {
    return invalid("source has {} elements, but needs as many as index, {}", source[0].count,
                   index[0].count);
  }
  if (self[0].empty() && !index[0].empty()) {
    return invalid("selfRef is empty, so none of the {} values in index can be valid",
                   index[0].count);
  }

  // Earlier work on the stream may still be producing the indices, so the launch checks them.
  plan.step = ScatterStep{self.id, index.id, source.id, accumulate};
  return kOk;
}

}  // namespace
}  // namespace openaclnn

using namespace openaclnn;

aclnnStatus aclnnInplacePutGetWorkspaceSize(aclTensor* selfRef, const aclTensor* index,
                                            const aclTensor* source, bool accumulate,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_one(
      __func__, kInplacePut,
      {{"selfRef", Role::in_place, selfRef},
       {"index", Role::input, index},
       {"source", Role::input, source}},
      [&](Plan& plan, const Chip* chip) { return plan_put(plan, chip, accumulate); }, workspaceSize,
      executor);
}

aclnnStatus aclnnInplacePut(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream) {
  return phase_two(kInplacePut, executor, {workspace, workspaceSize, stream});
}
