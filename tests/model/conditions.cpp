#include "model/conditions.h"

#include <sstream>

#include "hooks/hooks.h"
#include "model/mismatch.h"
#include "openaclnn/openaclnn.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace model {
namespace {

void flush_subnormals() {
#if defined(__x86_64__)
  _mm_setcsr(_mm_getcsr() | 0x8040);  // Flush to zero, and denormals are zero.
#elif defined(__aarch64__)
  uint64_t control = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  __asm__ volatile("msr fpcr, %0" : : "r"(control | 1U << 24));
#endif
}

}  // namespace

std::vector<const char*> supported_instruction_sets() {
  std::vector<const char*> names;
  for (uint32_t i = 0; const char* name = openaclnnGetSupportedInstructionSet(i); ++i) {
    names.push_back(name);
  }
  return names;
}

std::string describe(const Conditions& conditions) {
  std::ostringstream text;
  text << conditions.instruction_set << ", " << conditions.threads << " threads, thresholds mask "
       << conditions.shrunk_thresholds << ", rounding mode " << conditions.rounding
       << (conditions.flushes_subnormals ? ", subnormals flushed" : "");
  return text.str();
}

UnderConditions::UnderConditions(const Conditions& conditions)
    : instruction_set_(openaclnnGetInstructionSet()), threads_(openaclnnGetThreadCount()) {
  require_status("openaclnnSetInstructionSet",
                 openaclnnSetInstructionSet(conditions.instruction_set), 0);
  require_status("openaclnnSetThreadCount", openaclnnSetThreadCount(conditions.threads), 0);
  openaclnnTestShrinkThresholds(conditions.shrunk_thresholds);
  std::fegetenv(&environment_);
  std::fesetround(conditions.rounding);
  if (conditions.flushes_subnormals) flush_subnormals();
}

UnderConditions::~UnderConditions() {
  std::fesetenv(&environment_);
  openaclnnTestShrinkThresholds(0);
  openaclnnSetThreadCount(threads_);
  openaclnnSetInstructionSet(instruction_set_);
}

}  // namespace model
