// How a refusal travels: its code is returned, and its cause waits in the thread until the ABI
// boundary turns it into a message. Success therefore costs one register.
#pragma once

#include <cstdint>
#include <string_view>

#include "acl/acl_base.h"
#include "aclnn/opdev/op_errno.h"
#include "core/cancellation.h"
#include "core/text.h"
#include "openaclnn/openaclnn.h"

namespace openaclnn {

// An aclError or aclnnStatus that cannot be dropped unnoticed. It converts both ways, because
// runtime functions have the vendor's signatures.
class [[nodiscard]] Status {
 public:
  constexpr Status(int32_t code) : code_(code) {}
  constexpr operator int32_t() const { return code_; }
  constexpr bool ok() const { return code_ == ACL_SUCCESS; }

 private:
  int32_t code_;
};

inline constexpr Status kOk = ACL_SUCCESS;

#define TRY(expression)                                                               \
  do {                                                                                \
    if (const ::openaclnn::Status status_ = (expression); !status_.ok()) [[unlikely]] \
      return status_;                                                                 \
  } while (false)

struct Cause : Text {
  openaclnnErrorKind kind = OPENACLNN_ERROR_NONE;
  bool may_pass = false;  // The program can still make good, so it is no finding of strict mode.
};

// Why the thread's current call is failing. Empty for a code that comes from the vendor.
Cause& cause();

// A failure of queued work, kept for a later call to return.
struct KeptFailure {
  bool empty() const { return status.ok(); }
  // Makes it that of the current call. take() then forgets it.
  Status repeat() const;
  Status take();

  Status status = kOk;
  Cause cause;
};

// The kind of a failure of which only the code is known.
openaclnnErrorKind kind_of(int32_t code);

template <class... Args>
[[gnu::cold, gnu::noinline]] Status fail(int32_t code, std::string_view pattern, Args... args) {
  Cause& text = cause();
  text.clear();
  text.format(pattern, args...);
  text.kind = kind_of(code);
  text.may_pass = false;
  return code;
}

// Says more of the failure just made than its code does.
inline Status of_kind(openaclnnErrorKind kind, Status failure) {
  cause().kind = kind;
  return failure;
}

template <class... Args>
Status invalid(std::string_view pattern, Args... args) {
  return fail(ACLNN_ERR_PARAM_INVALID, pattern, args...);
}

template <class... Args>
Status bad_type(std::string_view pattern, Args... args) {
  return of_kind(OPENACLNN_ERROR_TYPE, invalid(pattern, args...));
}

template <class... Args>
Status bad_index(std::string_view pattern, Args... args) {
  return of_kind(OPENACLNN_ERROR_INDEX, invalid(pattern, args...));
}

// For a call that may well be valid.
template <class... Args>
Status unimplemented(std::string_view pattern, Args... args) {
  const Status failure = invalid(pattern, args...);
  cause().append(": that is not implemented here");
  return of_kind(OPENACLNN_ERROR_UNIMPLEMENTED, failure);
}

template <class T>
Status require_pointer(const char* name, const T* pointer, int32_t code = ACLNN_ERR_PARAM_NULLPTR) {
  return pointer != nullptr ? kOk : fail(code, "{} is NULL", name);
}

// The status for the exception that is being handled.
Status current_exception_status() noexcept;

// Runs `body`, and turns what it throws into a status. Only allocation throws in this library.
template <class Body>
[[gnu::always_inline]] inline Status catching(Body body) noexcept {
  const NoCancellation uncancelled(may_call_vendor.load(std::memory_order_relaxed));
  try {
    return body();
  } catch (...) {
    return current_exception_status();
  }
}

// The name of the macro with this value, or "UNKNOWN".
const char* status_name(int32_t code);

}  // namespace openaclnn
