// Everything that may change how a launch runs and must not change what it writes.
#pragma once

#include <cfenv>
#include <cstdint>
#include <string>
#include <vector>

namespace model {

std::vector<const char*> supported_instruction_sets();

inline constexpr int kRoundingModes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

struct Conditions {
  const char* instruction_set;
  uint32_t threads = 1;
  // For openaclnnTestShrinkThresholds.
  uint32_t shrunk_thresholds = 0;
  int rounding = FE_TONEAREST;
  bool flushes_subnormals = false;
};

std::string describe(const Conditions& conditions);

// Puts conditions in force for its lifetime.
class UnderConditions {
 public:
  explicit UnderConditions(const Conditions& conditions);
  UnderConditions(const UnderConditions&) = delete;
  UnderConditions& operator=(const UnderConditions&) = delete;
  ~UnderConditions();

 private:
  const char* instruction_set_;
  uint32_t threads_;
  std::fenv_t environment_;
};

}  // namespace model
