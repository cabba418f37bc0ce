#include "dispatch/boundary.h"

#include "core/messages.h"

namespace openaclnn {
namespace {

constinit thread_local openaclnnErrorKind kind_of_last_failure = OPENACLNN_ERROR_NONE;

}  // namespace

openaclnnErrorKind last_error_kind() { return kind_of_last_failure; }

void report(const char* function, Status status, const char* route) noexcept {
  Text line;
  line.format("{}: ", function);
  // A code with no cause comes from the vendor, who keeps the message.
  const bool ours = !status.ok() && !cause().empty();
  if (!status.ok()) drop_passed_messages();
  if (ours) {
    line.append(cause().view());
    leave_message(line.view());
  }
  // A call that succeeds may be the vendor's, made while a failing call of ours cleans up.
  if (!status.ok()) {
    kind_of_last_failure = ours ? cause().kind : kind_of(status);
    cause().clear();
  }

  if (settings().log == OPENACLNN_LOG_OFF) return;
  if (status.ok()) {
    line.append("ok");
  } else {
    line.format("{} ({} {})", ours ? "" : "failed", int32_t{status}, status_name(status));
  }
  if (route != nullptr && status.ok()) line.format(", route {}", route);
  print(line);
}

}  // namespace openaclnn
