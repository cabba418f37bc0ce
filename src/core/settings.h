// The OPENACLNN_ environment variables, read at the first call into the library.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "core/chip.h"
#include "core/lazy.h"
#include "core/text.h"
#include "openaclnn/openaclnn.h"

namespace openaclnn {

inline constexpr uint32_t kMaxThreads = 1024;

enum class BackendChoice : uint8_t { automatic, cpu, npu };

// The atomic ones have setters in the ABI.
struct Settings {
  Settings();
  void read_environment();

  BackendChoice backend;
  std::atomic<openaclnnFallback> fallback;
  std::atomic<bool> check_indices;
  std::atomic<uint32_t> threads;
  std::atomic<openaclnnLogLevel> log;
  bool strict;
  bool report_leaks;
  Text report;  // The file that the findings of strict mode go to, if any.
  std::optional<Chip> chip;  // Whose limits apply.
  std::optional<Chip> named_chip;  // Only its name is used, and only if there is no `chip`.

  // Names a value that is not understood. That setting keeps its default.
  Text problem;

 private:
  Text chip_name_;
  Text named_chip_name_;
};

[[gnu::always_inline]] inline Settings& settings() { return lazy<Settings>(); }

}  // namespace openaclnn
