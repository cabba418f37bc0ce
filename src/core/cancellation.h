// No call of ours is a cancellation point: pthread_cancel unwinds the stack, and an unwinding that
// meets the ABI boundary aborts the process.
#pragma once

#include <pthread.h>

#include <atomic>

namespace openaclnn {

// Leaves a request to cancel this thread pending. It goes around whatever may block in the kernel.
class NoCancellation {
 public:
  [[gnu::always_inline]] explicit NoCancellation(bool needed = true) {
    if (needed) [[unlikely]]
      restore_ = disable();
  }
  NoCancellation(const NoCancellation&) = delete;
  NoCancellation& operator=(const NoCancellation&) = delete;
  [[gnu::always_inline]] ~NoCancellation() {
    if (restore_) [[unlikely]]
      enable();
  }

 private:
  // Tells whether it was enabled.
  [[gnu::noinline]] static bool disable() noexcept {
    int before = PTHREAD_CANCEL_DISABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    return before == PTHREAD_CANCEL_ENABLE;
  }
  [[gnu::noinline]] static void enable() noexcept {
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, nullptr);
  }

  bool restore_ = false;
};

// Whether a call may run the vendor's code, which may block anywhere. True until the CPU back end
// is chosen, whose calls then save the cost of a NoCancellation.
inline constinit std::atomic<bool> may_call_vendor{true};

}  // namespace openaclnn
