// The context that these calls work in, on a back end that is not eager.
#pragma once

#include <atomic>

#include "backend/entry.h"
#include "dispatch/select_backend.h"

namespace openaclnn::runner {

// A context of our own, so that the program may reset the device. It ends with aclFinalize, and so
// do its memory and streams. The runtime may reuse their addresses, but a session is never freed,
// so its address tells what is stale.
struct Session {
  aclrtContext context;
  uint32_t fork_depth;
  // These two are only for leak checkers, which do not see through a handle.
  const Session* previous;
  const void* context_object = nullptr;
  mutable std::atomic<bool> has_ended = false;
};

// The runtime has been finalised. If the program does that behind our back, the runtime tells us
// when it refuses the context.
void end_session() noexcept;

// Makes the session's context current while it lives, and then gives the thread its own back.
class DeviceScope {
 public:
  DeviceScope() = default;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

  // Opens a session if none is alive: on the thread's device, or else on device 0.
  Status enter();
  // Opens none, so that releasing something does not start the runtime again.
  Status resume();
  // nullptr on an eager back end, and if there was none to resume.
  const Session* session() const { return session_; }

 private:
  Status open();

  const Session* latest_ = nullptr;
  const Session* session_ = nullptr;
  aclrtContext callers_ = nullptr;
  bool is_outermost_ = false;
};

// Runs `work` in a scope that has been entered, and adds the vendor's message to its failure.
Status on_device(FunctionRef<Status(const Session*)> work) noexcept;

// For a buffer or a stream.
[[gnu::cold]] Status refuse_stale(const char* what, Label label);

// Calls a function of the back end's runtime.
template <class Function, class... Args>
Status call_runtime(Function RuntimeApi::* entry, Args... args) {
  return call_entry(backend().api().*entry, args...);
}

// Completes the cause of a failure with what the vendor has to say of it.
void take_vendor_message(Status failure) noexcept;

// For work whose failure changes nothing for the caller, who may be failing for another cause.
void try_quietly(FunctionRef<Status()> work) noexcept;

// Releases memory or a stream, unless it has ended with its session, or this is a forked child.
void release_in(const Session* session, aclError (*RuntimeApi::*release)(void*),
                void* object) noexcept;

}  // namespace openaclnn::runner
