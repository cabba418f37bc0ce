// The exports of openaclnn/openaclnn.h.
#include <algorithm>
#include <memory>

#include "abi/forward.h"
#include "cpu/kernels/kernels.h"
#include "dispatch/two_phase.h"
#include "openaclnn/openaclnn.h"
#include "strict/backend.h"
#include "strict/findings.h"

using namespace openaclnn;

namespace {

template <class Value, class Number>
aclError set_in_range(const char* function, const char* name, std::atomic<Value>& setting,
                      Value value, Number lowest, Number highest) noexcept {
  return guarded(function, [&] {
    const auto number = static_cast<int64_t>(value);
    if (number < lowest || number > highest) {
      return fail(ACL_ERROR_INVALID_PARAM, "{} is {}, but must be from {} to {}", name, number,
                  int64_t{lowest}, int64_t{highest});
    }
    setting = value;
    return kOk;
  });
}

aclnnStatus copy_dims(const char* function, decltype(&aclGetViewShape) RuntimeApi::* getter,
                      const aclTensor* tensor, int64_t* values, uint64_t capacity,
                      uint64_t* count) noexcept {
  return guarded(function, [&] {
    TRY(require_pointer("tensor", tensor));
    TRY(require_pointer("count", count));
    if (capacity > 0) TRY(require_pointer("values", values));
    int64_t* dims = nullptr;
    uint64_t length = 0;
    TRY(call_entry(backend().api().*getter, tensor, &dims, &length));
    const std::unique_ptr<int64_t[]> owner(dims);
    if (values != nullptr) {
      if (capacity < length) return invalid("capacity is {}, but needs to be {}", capacity, length);
      std::copy_n(dims, length, values);
    }
    *count = length;
    return kOk;
  });
}

}  // namespace

const char* openaclnnGetVersion() { return OPENACLNN_VERSION; }

const char* openaclnnGetStatusName(int32_t status) { return status_name(status); }

openaclnnErrorKind openaclnnGetLastErrorKind() { return last_error_kind(); }

const char* openaclnnGetBackend() {
  return guarded_value(__func__, "cpu", [] { return backend().name(); });
}

const char* openaclnnGetBackendReason() {
  return guarded_value(__func__, "memory ran out while choosing", selection_reason);
}

const char* openaclnnGetLastRoute() { return last_route(); }

const char* openaclnnGetInstructionSet() { return cpu::current_kernels().name; }

const char* openaclnnGetSupportedInstructionSet(uint32_t index) {
  const auto supported = cpu::supported_kernels();
  return index < supported.size() ? supported[index]->name : nullptr;
}

aclError openaclnnSetInstructionSet(const char* name) {
  return guarded(__func__, [&] {
    TRY(require_pointer("name", name, ACL_ERROR_INVALID_PARAM));
    return cpu::select_kernels(name);
  });
}

uint32_t openaclnnGetThreadCount() { return settings().threads; }

aclError openaclnnSetThreadCount(uint32_t count) {
  return set_in_range(__func__, "count", settings().threads, count, 1U, kMaxThreads);
}

aclError openaclnnSetLogLevel(openaclnnLogLevel level) {
  return set_in_range(__func__, "level", settings().log, level, OPENACLNN_LOG_OFF,
                      OPENACLNN_LOG_TRACE);
}

aclError openaclnnSetFallback(openaclnnFallback policy) {
  return set_in_range(__func__, "policy", settings().fallback, policy, OPENACLNN_FALLBACK_ALLOW,
                      OPENACLNN_FALLBACK_ERROR);
}

aclError openaclnnSetIndexCheck(bool enabled) {
  settings().check_indices = enabled;
  return conclude(__func__, kOk);
}

bool openaclnnIsStrict() {
  return guarded_value(__func__, false, [] { return &backend() == &strict::backend(); });
}

uint64_t openaclnnGetFindingCount() { return strict::finding_count(); }

aclnnStatus openaclnnGetViewShape(const aclTensor* tensor, int64_t* values, uint64_t capacity,
                                  uint64_t* count) {
  return copy_dims(__func__, &RuntimeApi::aclGetViewShape, tensor, values, capacity, count);
}

aclnnStatus openaclnnGetViewStrides(const aclTensor* tensor, int64_t* values, uint64_t capacity,
                                    uint64_t* count) {
  return copy_dims(__func__, &RuntimeApi::aclGetViewStrides, tensor, values, capacity, count);
}

aclnnStatus openaclnnGetStorageShape(const aclTensor* tensor, int64_t* values, uint64_t capacity,
                                     uint64_t* count) {
  return copy_dims(__func__, &RuntimeApi::aclGetStorageShape, tensor, values, capacity, count);
}
