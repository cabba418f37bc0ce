#include "dispatch/select_backend.h"

#include "core/settings.h"
#include "cpu/backend.h"

namespace openaclnn {

constinit std::atomic<const Selection*> current_selection{nullptr};

const Selection& select_backend() {
  const BackendChoice choice = settings().backend;
  static const Selection kSelection{&cpu::backend(),
                                    choice == BackendChoice::cpu ? "OPENACLNN_BACKEND is \"cpu\""
                                    : choice == BackendChoice::npu
                                        ? "OPENACLNN_BACKEND is \"npu\", but no device was found"
                                        : "no device was found",
                                    choice == BackendChoice::npu};
  current_selection.store(&kSelection, std::memory_order_release);
  return kSelection;
}

Status require_usable_settings(int32_t code) {
  if (!settings().problem.empty()) return fail(code, "{}", settings().problem.view());
  return selection().failed ? fail(code, "{}", selection().reason) : kOk;
}

}  // namespace openaclnn
