#include <cstdlib>

#include "aclnnop/aclnn_zero.h"
#include "dispatch/two_phase.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

constexpr Operator kInplaceZero{.name = "aclnnInplaceZero", .output_may_coincide = true};

constexpr DTypeSet kTypes = {ACL_INT8,        ACL_INT16,       ACL_INT32,         ACL_INT64,
                             ACL_UINT8,       ACL_UINT16,      ACL_FLOAT,         ACL_FLOAT16,
                             ACL_BF16,        ACL_DOUBLE,      ACL_BOOL,          ACL_COMPLEX64,
                             ACL_COMPLEX128,  ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN, ACL_HIFLOAT8,
                             ACL_FLOAT4_E1M2, ACL_FLOAT4_E2M1};
constexpr DTypeSet kWideTypes = kTypes.without(
    {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN, ACL_HIFLOAT8, ACL_FLOAT4_E1M2, ACL_FLOAT4_E2M1});
constexpr Support kSupport{.all = kTypes,
                           .atlas_training_inference = kWideTypes.without({ACL_BF16}),
                           .atlas_a2_a3 = kWideTypes,
                           .ascend_950 = kTypes};

// Coinciding elements let a small buffer describe years of work.
Status require_bounded_work(const View& self) {
  constexpr uint64_t kAlwaysAllowed = uint64_t{1} << 32;
  if (self.empty()) return kOk;
  uint64_t written = 1;
  uint64_t spanned = 1;
  for (const Axis& axis : self.axes()) {
    if (axis.stride == 0 || axis.extent == 1) continue;
    written *= static_cast<uint64_t>(axis.extent);
    spanned += static_cast<uint64_t>((axis.extent - 1) * std::abs(axis.stride));
  }
  if (written <= kAlwaysAllowed || written <= spanned) return kOk;
  return invalid(
      "selfRef has {} elements and spans only {}, but a view whose elements coincide may have at "
      "most {}",
      written, spanned, kAlwaysAllowed);
}

Status plan_zero(Plan& plan, const Chip* chip) {
  const Operands self = plan[0];

  TRY(require_dtype(self, kSupport, chip));
  TRY(require_bounded_work(self[0]));

  plan.step = ClearStep{self.id};
  return kOk;
}

}  // namespace
}  // namespace openaclnn

using namespace openaclnn;

aclnnStatus aclnnInplaceZeroGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return phase_one(__func__, kInplaceZero, {{"selfRef", Role::in_place, selfRef}}, &plan_zero,
                   workspaceSize, executor);
}

aclnnStatus aclnnInplaceZero(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                             aclrtStream stream) {
  return phase_two(kInplaceZero, executor, {workspace, workspaceSize, stream});
}
