#include "support/environment.h"

#include <cstdlib>
#include <utility>

#include "hooks/hooks.h"

namespace fuzz {

void clear_environment() {
  setenv("OPENACLNN_BACKEND", "cpu", 1);
  // Otherwise each reload of the settings would read the control groups.
  setenv("OPENACLNN_THREADS", "1", 1);
  for (const char* name :
       {"OPENACLNN_FALLBACK", "OPENACLNN_CHECK_INDICES", "OPENACLNN_LOG", "OPENACLNN_STRICT",
        "OPENACLNN_SOC", "OPENACLNN_SOC_NAME", "OPENACLNN_REPORT", "OPENACLNN_LEAKS"}) {
    unsetenv(name);
  }
}

// setenv would keep a copy of every value for ever.
Environment::Environment(std::vector<std::string> entries) : entries_(std::move(entries)) {
  for (std::string& entry : entries_) putenv(entry.data());
  if (!entries_.empty()) openaclnnTestReloadSettings();
}

Environment::~Environment() {
  if (entries_.empty()) return;
  clear_environment();
  openaclnnTestReloadSettings();
}

}  // namespace fuzz
