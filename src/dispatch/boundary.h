// What every exported function does around its body: stop exceptions, leave the message, and log.
#pragma once

#include "core/settings.h"
#include "core/status.h"

namespace openaclnn {

// Tells the back end of a failure, and then the thread.
[[gnu::cold]] void report(const char* function, Status status, const char* route) noexcept;
// Turns the thread's cause into a message, and logs the call.
void tell_thread(const char* function, Status status, const char* route) noexcept;
// Prints the line with the outcome, if the settings ask for that.
void log_call(Text& line, Status status, const char* route) noexcept;

openaclnnErrorKind last_error_kind();

[[gnu::always_inline]] inline int32_t conclude(const char* function, Status status,
                                               const char* route = nullptr) noexcept {
  if (!status.ok() || settings().log.load(std::memory_order_relaxed) == OPENACLNN_LOG_TRACE) {
    report(function, status, route);
  }
  return status;
}

// For a function that returns a status.
template <class Body>
[[gnu::always_inline]] inline int32_t guarded(const char* function, Body body) noexcept {
  return conclude(function, catching(body));
}

// For a function that returns a value, and `otherwise` if memory runs out.
template <class Value, class Body>
Value guarded_value(const char* function, Value otherwise, Body body) noexcept {
  guarded(function, [&] {
    otherwise = body();
    return kOk;
  });
  return otherwise;
}

}  // namespace openaclnn
