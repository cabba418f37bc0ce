#include "core/work.h"
#include "cpu/steps/steps.h"
#include "ops/generated/pages.h"
#include "ops/rules.h"

namespace openaclnn {

Status InplacePut::check() const {
  TRY(require_dtype_of_page(plan, self_ref));
  TRY(require_index_dtype(index));
  TRY(require_same_dtype(ACLNN_ERR_PARAM_INVALID, {"source"}, *source, {"selfRef"}, *self_ref));
  for (const Operand& operand : {self_ref, index, source}) {
    TRY(require_rank(ACLNN_ERR_PARAM_INVALID, operand, kMaxKernelRank));
  }
  if (index->count != source->count) {
    return invalid("source has {} elements, but needs as many as index, {}", source->count,
                   index->count);
  }
  if (self_ref->empty() && !index->empty()) {
    return invalid("selfRef is empty, so none of the {} values in index can be valid",
                   index->count);
  }
  TRY(require_bounded_work({"index"}, *index, index->count));
  return require_bounded_work({"source"}, *source, source->count);
}

// Earlier work on the stream may have been producing the indices, so they are checked only now.
Status InplacePut::run() const { return cpu::put(*self_ref, *index, *source, accumulate); }

}  // namespace openaclnn
