#include "run/device.h"

#include <utility>

#include "core/handles.h"
#include "core/locks.h"

namespace openaclnn::runner {
namespace {

constinit std::atomic<const Session*> latest_session{nullptr};
// While a call is on the device. What it releases there then takes no call that could fail.
constinit thread_local const Session* threads_session = nullptr;

void ignore(Status status) {
  if (status.ok()) return;
  take_vendor_message(status);
  cause().clear();
}

// Any other failure may pass, and must not cost the program its buffers.
bool tells_of_dead_context(Status status) {
  return status == ACL_ERROR_RT_PARAM_INVALID || status == ACL_ERROR_RT_CONTEXT_NULL ||
         status == ACL_ERROR_RT_INVALID_HANDLE;
}

}  // namespace

void end_session() noexcept {
  if (const Session* session = latest_session) session->has_ended = true;
}

Status DeviceScope::enter() {
  TRY(require_usable_settings(ACLNN_ERR_PARAM_INVALID));
  if (backend().is_eager()) return kOk;
  TRY(resume());
  if (session_ == nullptr) TRY(open());
  is_outermost_ = std::exchange(threads_session, session_) == nullptr;
  return kOk;
}

Status DeviceScope::resume() {
  session_ = threads_session;
  if (session_ != nullptr) return kOk;
  latest_ = latest_session;
  const bool may_be_alive = latest_ != nullptr && !latest_->has_ended;
  if (may_be_alive && latest_->fork_depth != fork_depth()) {
    return fail(ACL_ERROR_RT_DEV_SETUP_ERROR,
                "the device was in use before this process was forked, so only the parent can use "
                "it; spawn a new process instead");
  }
  aclrtContext current = nullptr;
  const Status asked = call_runtime(&RuntimeApi::aclrtGetCurrentContext, &current);
  if (!asked.ok() && !tells_of_dead_context(asked)) return asked;
  ignore(asked);
  if (asked.ok()) callers_ = current;
  if (!may_be_alive) return kOk;
  const Status set = callers_ == latest_->context
                         ? kOk
                         : call_runtime(&RuntimeApi::aclrtSetCurrentContext, latest_->context);
  if (!set.ok() && !tells_of_dead_context(set)) return set;
  ignore(set);
  if (set.ok()) session_ = latest_;
  return kOk;
}

Status DeviceScope::open() {
  int32_t device = 0;
  if (callers_ != nullptr) {
    TRY(call_runtime(&RuntimeApi::aclrtGetDevice, &device));
  } else if (const Status status = call_runtime(&RuntimeApi::aclInit, nullptr); !status.ok()) {
    if (status != ACL_ERROR_REPEAT_INITIALIZE) return status;
    ignore(status);
  }
  auto made = std::make_unique<Session>();
  made->fork_depth = fork_depth();
  made->previous = latest_;
  TRY(call_runtime(&RuntimeApi::aclrtCreateContext, &made->context, device));
  if (const auto* slot = handle_table::find(made->context, HandleKind::context))
    made->context_object = object_in(*slot);
  if (latest_session.compare_exchange_strong(latest_, made.get())) {
    session_ = made.release();
    return kOk;
  }
  // Another thread was quicker.
  session_ = latest_;
  TRY(call_runtime(&RuntimeApi::aclrtDestroyContext, made->context));
  return call_runtime(&RuntimeApi::aclrtSetCurrentContext, session_->context);
}

DeviceScope::~DeviceScope() {
  if (is_outermost_) threads_session = nullptr;
  if (callers_ != nullptr && session_ != nullptr && callers_ != session_->context)
    try_quietly([&] { return call_runtime(&RuntimeApi::aclrtSetCurrentContext, callers_); });
}

Status on_device(FunctionRef<Status(const Session*)> work) noexcept {
  DeviceScope scope;
  const Status status = catching([&] {
    TRY(scope.enter());
    return work(scope.session());
  });
  if (!status.ok()) take_vendor_message(status);
  return status;
}

Status refuse_stale(const char* what, Label label) {
  return invalid("{}{} has ended with the runtime, which the program has finalised", what, label);
}

void take_vendor_message(Status failure) noexcept {
  if (cause().empty()) cause().kind = kind_of(failure);
  const SelectedBackend* selected = current_selection.load();
  const auto take = selected != nullptr ? selected->backend->api().aclGetRecentErrMsg : nullptr;
  const NoCancellation uncancelled;
  if (const char* message = take != nullptr ? take() : nullptr)
    cause().format("{}{}", cause().empty() ? "" : "; ", message);
}

void try_quietly(FunctionRef<Status()> work) noexcept {
  const Cause callers = cause();
  ignore(catching(work));
  cause() = callers;
}

void release_in(const Session* session, aclError (*RuntimeApi::*release)(void*),
                void* object) noexcept {
  try_quietly([&] {
    DeviceScope scope;
    TRY(scope.resume());
    return scope.session() == session ? call_runtime(release, object) : kOk;
  });
}

}  // namespace openaclnn::runner
