// The context that these calls work in, on a back end that is not eager.
#pragma once

#include "backend/entry.h"
#include "dispatch/select_backend.h"

namespace openaclnn::runner {

// Makes that context current while it lives, and then gives the thread its own back. The first one
// starts the runtime, on the thread's device or else on device 0.
//
// The context is our own, so the program may reset the device. After aclFinalize, another is made.
class DeviceScope {
 public:
  DeviceScope() = default;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

  Status enter();
  // nullptr on an eager back end.
  aclrtContext context() const { return context_; }

 private:
  Status open();

  aclrtContext context_ = nullptr;
  aclrtContext callers_ = nullptr;
};

// Calls a function of the back end's runtime.
template <class Function, class... Args>
Status call_runtime(Function RuntimeApi::* entry, Args... args) {
  return call_entry(backend().api().*entry, args...);
}

// Completes the cause of a failure with what the vendor has to say of it.
void take_vendor_message(Status failure) noexcept;

// For work whose failure changes nothing for the caller, who may be failing for another cause.
void try_quietly(FunctionRef<Status()> work) noexcept;

}  // namespace openaclnn::runner
