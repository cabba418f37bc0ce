// The CPU's runtime functions: each has the name and the type of the export that it serves.
#pragma once

#include "backend/runtime_api.h"
#include "core/status.h"

namespace openaclnn::cpu {

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a function's name.
#define OPENACLNN_DECLARE(name) decltype(::name) name;
OPENACLNN_RUNTIME_FUNCTIONS(OPENACLNN_DECLARE)
OPENACLNN_DESCRIPTOR_FUNCTIONS(OPENACLNN_DECLARE)
#undef OPENACLNN_DECLARE

inline constexpr RuntimeApi kApi = [] {
  RuntimeApi api;
#define OPENACLNN_ENTRY(name) api.name = &cpu::name;
  OPENACLNN_RUNTIME_FUNCTIONS(OPENACLNN_ENTRY)
  OPENACLNN_DESCRIPTOR_FUNCTIONS(OPENACLNN_ENTRY)
#undef OPENACLNN_ENTRY
  return api;
}();

// The first check of nearly every aclrt function.
template <class T>
Status require_argument(const char* name, const T* pointer) {
  return require_pointer(name, pointer, ACL_ERROR_INVALID_PARAM);
}

}  // namespace openaclnn::cpu
