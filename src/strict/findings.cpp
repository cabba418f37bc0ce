#include "strict/findings.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cctype>
#include <cerrno>

#include "core/messages.h"
#include "core/settings.h"
#include "strict/backtrace.h"

namespace openaclnn::strict {
namespace {

// A signal handler reports too, so nothing here allocates or takes a lock.
constinit std::atomic<uint64_t> findings{0};
constinit std::array<std::atomic<uint64_t>, 4096> printed{};

// A mistake in a loop differs only in its numbers and addresses, so the hash leaves those out.
uint64_t hash_of_words(std::string_view line) {
  constexpr uint64_t kFnvPrime = 0x100000001B3;
  uint64_t hash = 1;
  bool in_word = false;
  bool in_number = false;
  for (const unsigned char character : line) {
    const bool continues = std::isalnum(character) != 0;
    in_number = continues && (in_word ? in_number : std::isdigit(character) != 0);
    in_word = continues;
    if (!in_number) hash = (hash ^ character) * kFnvPrime;
  }
  return hash | 1;
}

bool is_new(std::string_view line) {
  const uint64_t hash = hash_of_words(line);
  for (size_t probe = 0; probe < printed.size(); ++probe) {
    uint64_t held = 0;
    if (printed[(hash / 2 + probe) % printed.size()].compare_exchange_strong(held, hash))
      return true;
    if (held == hash) return false;
  }
  return false;
}

// One line, in one write, since other processes append too.
void append_to_report(const Text& line, const Text& callers) {
  const NoCancellation uncancelled;
  // For reading too: a FIFO whose reader has gone then neither blocks nor raises SIGPIPE.
  const int file = open(settings().report.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return print(line);
  const auto part = [](std::string_view text) {
    return iovec{const_cast<char*>(text.data()), text.size()};
  };
  const std::array parts = {part(line.view()), part(callers.view()), part("\n")};
  while (writev(file, parts.data(), parts.size()) < 0 && errno == EINTR) {
  }
  close(file);
}

void note_finding(const Text& line, Trace trace) {
  ++findings;
  if (settings().report.empty() || !is_new(line.view())) return;
  Text callers;
  if (trace == Trace::shown) write_callers(callers);
  append_to_report(line, callers);
}

bool is_mistake(std::string_view function, Status status) {
  if (cause().may_pass) return false;
  // Programs ask these on purpose, and take the status for an answer.
  if (status == ACL_ERROR_REPEAT_INITIALIZE || status == ACL_ERROR_REPEAT_FINALIZE) return false;
  if (function == "aclrtGetDevice" || function == "aclrtGetCurrentContext")
    return status == ACL_ERROR_INVALID_PARAM;
  // A caching allocator asks for memory until there is none.
  if (cause().kind == OPENACLNN_ERROR_MEMORY) return false;
  // What only openaclnn lacks says nothing of a device. This status is for what a device lacks.
  if (cause().kind == OPENACLNN_ERROR_UNIMPLEMENTED)
    return status == ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
  return !function.starts_with("openaclnn");
}

}  // namespace

void report_finding(const char* function, std::string_view text, Trace trace) noexcept {
  Text line;
  line.format("{}: {}", function, text);
  if (settings().log != OPENACLNN_LOG_OFF) print(line);
  note_finding(line, trace);
}

void report_refusal(const char* function, Status status) noexcept {
  if (!is_mistake(function, status)) return;
  Text line;
  line.format("{}: {} ({})", function, cause().view(), status_name(status));
  note_finding(line, Trace::shown);
}

uint64_t finding_count() { return findings; }

}  // namespace openaclnn::strict
