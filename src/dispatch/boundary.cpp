#include "dispatch/boundary.h"

#include "core/messages.h"
#include "dispatch/select_backend.h"

namespace openaclnn {
namespace {

constinit thread_local openaclnnErrorKind kind_of_last_failure = OPENACLNN_ERROR_NONE;

}  // namespace

openaclnnErrorKind last_error_kind() { return kind_of_last_failure; }

void report(const char* function, Status status, const char* route) noexcept {
  const SelectedBackend* selected = current_selection.load(std::memory_order_acquire);
  if (!status.ok() && selected != nullptr) selected->backend->note_refusal(function, status);
  tell_thread(function, status, route);
}

void tell_thread(const char* function, Status status, const char* route) noexcept {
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

  if (!status.ok() && !ours) line.append("failed");
  log_call(line, status, route);
}

void log_call(Text& line, Status status, const char* route) noexcept {
  if (settings().log < (status.ok() ? OPENACLNN_LOG_TRACE : OPENACLNN_LOG_ERROR)) return;
  if (status.ok()) {
    line.append("ok");
  } else {
    line.format(" ({} {})", int32_t{status}, status_name(status));
  }
  if (route != nullptr && status.ok()) line.format(", route {}", route);
  print(line);
}

}  // namespace openaclnn
