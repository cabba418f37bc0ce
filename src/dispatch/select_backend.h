// Which back end the process uses. The first call into the library decides.
#pragma once

#include <atomic>

#include "backend/backend.h"
#include "core/settings.h"

namespace openaclnn {

struct SelectedBackend {
  const Backend* backend;
  const char* reason;  // nullptr for the NPU, which describes itself on demand.
  // The back end that was asked for cannot be had. `backend` still serves descriptors, while
  // aclInit and phase one fail with `reason`.
  bool failed = false;
};

extern constinit std::atomic<const SelectedBackend*> current_selection;

// The one that the settings ask for where there is no NPU.
const Backend& host_backend();

// Publishes `current_selection`. It may throw std::bad_alloc, and the next call then tries again.
const SelectedBackend& select_backend();

inline const SelectedBackend& selection() {
  const SelectedBackend* selected = current_selection.load(std::memory_order_acquire);
  return selected != nullptr ? *selected : select_backend();
}

inline const Backend& backend() { return *selection().backend; }

const char* selection_reason();

// Fails with `code` if a setting is not understood or cannot be met.
inline Status require_usable_settings(int32_t code) {
  const SelectedBackend& selected = selection();  // First, so that strict mode hears of a refusal.
  if (!settings().problem.empty()) return fail(code, "{}", settings().problem.view());
  return selected.failed ? fail(code, "{}", selected.reason) : kOk;
}

}  // namespace openaclnn
