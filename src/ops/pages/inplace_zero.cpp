#include "core/work.h"
#include "cpu/steps/steps.h"
#include "ops/generated/pages.h"
#include "ops/rules.h"

namespace openaclnn {

Status InplaceZero::check() const {
  TRY(require_dtype_of_page(plan, self_ref));
  if (self_ref->empty()) return kOk;
  // Along a stride of 0, once is enough.
  int64_t written = 1;
  for (const Axis& axis : self_ref->axes()) written *= axis.stride != 0 ? axis.extent : 1;
  return require_bounded_work({"selfRef"}, *self_ref, written);
}

Status InplaceZero::run() const {
  cpu::clear(*self_ref);
  return kOk;
}

}  // namespace openaclnn
