// Passes an exported call on to the back end's table.
#pragma once

#include "backend/entry.h"
#include "dispatch/boundary.h"
#include "dispatch/select_backend.h"

namespace openaclnn {

template <class Function, class... Args>
int32_t forward(const char* function, Function RuntimeApi::* entry, Args... args) noexcept {
  return guarded(function, [&] { return call_entry(backend().api().*entry, args...); });
}

// For the functions that return a handle, or NULL for a refusal.
template <class Function, class... Args>
auto* forward_creation(const char* function, Function RuntimeApi::* entry, Args... args) noexcept {
  decltype(Function()(args...)) handle = nullptr;
  guarded(function, [&] {
    const Function create = backend().api().*entry;
    if (create == nullptr) return missing_entry();
    handle = create(args...);
    return handle != nullptr ? kOk : Status(ACLNN_ERR_PARAM_INVALID);
  });
  return handle;
}

}  // namespace openaclnn
