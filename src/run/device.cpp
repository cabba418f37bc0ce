#include "run/device.h"

#include <atomic>

#include "core/locks.h"

namespace openaclnn::runner {
namespace {

constinit std::atomic<aclrtContext> own_context{nullptr};
constinit std::atomic<uint32_t> opened_at_fork_depth{0};

bool succeeds(Status status) {
  if (status.ok()) return true;
  take_vendor_message(status);
  cause().clear();
  return false;
}

}  // namespace

Status DeviceScope::enter() {
  TRY(require_usable_settings(ACLNN_ERR_PARAM_INVALID));
  if (backend().is_eager()) return kOk;
  context_ = own_context;
  if (context_ != nullptr && opened_at_fork_depth != fork_depth()) {
    return fail(ACL_ERROR_RT_DEV_SETUP_ERROR,
                "the device was in use before this process was forked, so only the parent can use "
                "it; spawn a new process instead");
  }
  if (!succeeds(call_runtime(&RuntimeApi::aclrtGetCurrentContext, &callers_))) callers_ = nullptr;
  if (context_ == nullptr) return open();
  if (context_ == callers_ || succeeds(call_runtime(&RuntimeApi::aclrtSetCurrentContext, context_)))
    return kOk;
  return open();
}

Status DeviceScope::open() {
  int32_t device = 0;
  if (callers_ != nullptr) {
    TRY(call_runtime(&RuntimeApi::aclrtGetDevice, &device));
  } else if (const Status status = call_runtime(&RuntimeApi::aclInit, nullptr); !status.ok()) {
    if (status != ACL_ERROR_REPEAT_INITIALIZE) return status;
    succeeds(status);
  }
  aclrtContext made = nullptr;
  TRY(call_runtime(&RuntimeApi::aclrtCreateContext, &made, device));
  opened_at_fork_depth = fork_depth();
  if (own_context.compare_exchange_strong(context_, made)) {
    context_ = made;
    return kOk;
  }
  // Another thread was quicker.
  TRY(call_runtime(&RuntimeApi::aclrtDestroyContext, made));
  return call_runtime(&RuntimeApi::aclrtSetCurrentContext, context_);
}

DeviceScope::~DeviceScope() {
  if (callers_ != nullptr && callers_ != context_)
    try_quietly([&] { return call_runtime(&RuntimeApi::aclrtSetCurrentContext, callers_); });
}

void take_vendor_message(Status failure) noexcept {
  if (cause().empty()) cause().kind = kind_of(failure);
  const Selection* selected = current_selection.load();
  const auto take = selected != nullptr ? selected->backend->api().aclGetRecentErrMsg : nullptr;
  const NoCancellation uncancelled;
  if (const char* message = take != nullptr ? take() : nullptr)
    cause().format("{}{}", cause().empty() ? "" : "; ", message);
}

void try_quietly(FunctionRef<Status()> work) noexcept {
  const Cause callers = cause();
  succeeds(catching(work));
  cause() = callers;
}

}  // namespace openaclnn::runner
