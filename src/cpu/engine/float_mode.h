// Results must not depend on the caller's rounding mode, flushing of subnormals or traps.
#pragma once

#include <cfenv>
#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace openaclnn::cpu {

// Puts the thread in IEEE 754's default mode, and afterwards restores its mode and flags.
class DefaultFloatMode {
 public:
#ifdef __x86_64__
  // fegetenv also saves the x87 state, which would double the time of a small call.
  DefaultFloatMode() : saved_(_mm_getcsr()) {
    constexpr uint32_t kFlags = _MM_EXCEPT_MASK;
    if ((saved_ & ~kFlags) != _MM_MASK_MASK) _mm_setcsr(_MM_MASK_MASK);
  }
  ~DefaultFloatMode() {
    if (_mm_getcsr() != saved_) _mm_setcsr(saved_);
  }
#else
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved_); }
#endif
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
#ifdef __x86_64__
  uint32_t saved_;
#else
  std::fenv_t saved_;
#endif
};

}  // namespace openaclnn::cpu
