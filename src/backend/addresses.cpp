#include "backend/addresses.h"

namespace openaclnn {
namespace {

Status explain(const Plan& plan, const View& bad) {
  // NULL data anywhere decides the status.
  for (const View& view : plan.views()) {
    if (!view.empty() && view.data == nullptr) {
      return fail(ACLNN_ERR_PARAM_NULLPTR, "{} has {} elements, but its data is NULL",
                  plan.label(view), view.count);
    }
  }
  if (!bad.is_aligned()) {
    return invalid("{} has its data at {}, but {} must be aligned to {} bytes", plan.label(bad),
                   bad.data, bad.dtype, bad.alignment);
  }
  return invalid("{} spans {} bytes from {}, which leaves the address space", plan.label(bad),
                 bad.end_byte, bad.data);
}

}  // namespace

Status check_each_address(const Plan& plan) {
  for (const View& view : plan.views()) {
    if (view.is_misplaced()) return explain(plan, view);
  }
  return kOk;
}

}  // namespace openaclnn
