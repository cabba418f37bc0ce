#include "cpu/steps/steps.h"
#include "ops/foreach_rules.h"
#include "ops/generated/pages.h"

namespace openaclnn {

Status ForeachCopy::check() const {
  TRY(require_dtype_of_page(plan, x));
  TRY(require_dtype_of_page(plan, out));
  TRY(require_same_leading_dtype(x, out));
  TRY(require_one_dtype(x));
  TRY(require_one_dtype(out));
  TRY(require_same_length(ACLNN_ERR_PARAM_INVALID, x, out));
  TRY(require_rank(kTilingError, x, kMaxKernelRank));
  TRY(require_rank(kTilingError, out, kMaxKernelRank));
  return require_room(x, out);
}

Status ForeachCopy::run() const {
  cpu::copy_pairs(x, out);
  return kOk;
}

}  // namespace openaclnn
