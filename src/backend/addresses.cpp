#include "backend/addresses.h"

namespace openaclnn {
namespace {

bool is_aligned(const View& view) {
  return (reinterpret_cast<uintptr_t>(view.data) & (view.alignment - 1U)) == 0;
}

bool is_addressable(const View& view) {
  return reinterpret_cast<uintptr_t>(view.data) <= kAddressLimit &&
         view.range().end <= kAddressLimit;
}

[[gnu::cold]] Status explain(const Plan& plan, const View& bad) {
  // NULL data anywhere decides the status.
  for (const View& view : plan.views()) {
    if (!view.empty() && view.data == nullptr) {
      return fail(ACLNN_ERR_PARAM_NULLPTR, "{} has {} elements, but its data is NULL",
                  plan.label(view), view.count);
    }
  }
  if (!is_aligned(bad)) {
    return invalid("{} has its data at {}, but {} must be aligned to {} bytes", plan.label(bad),
                   bad.data, bad.dtype, bad.alignment);
  }
  return invalid("{} spans {} bytes from {}, which leaves the address space", plan.label(bad),
                 bad.end_byte, bad.data);
}

}  // namespace

Status check_addresses(const Plan& plan) {
  for (const View& view : plan.views()) {
    if (!view.empty() && (view.data == nullptr || !is_aligned(view) || !is_addressable(view))) {
      return explain(plan, view);
    }
  }
  return kOk;
}

}  // namespace openaclnn
