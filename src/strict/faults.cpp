#include "strict/faults.h"

#include <cerrno>
#include <csignal>
#include <mutex>
#include <utility>

#include "core/locks.h"
#include "core/settings.h"
#include "strict/addresses.h"
#include "strict/findings.h"
#include "strict/guards.h"

namespace openaclnn::strict {
namespace {

constinit struct sigaction replaced_action{};

// Nothing, if the address is none of ours.
void describe_fault(Text& text, const void* address) {
  // This very thread may hold the lock.
  const std::unique_lock lock(locks.strict, std::try_to_lock);
  const Region* region = lock ? find_region(address) : nullptr;
  const bool on_device = is_device_address(address);
  if (!on_device && (region == nullptr || region->ended_by == nullptr)) return;
  text.format("host code touched {} memory at {}", on_device ? "device" : "pinned", address);
  if (region != nullptr) {
    text.format(", byte {} of a block of {}",
                reinterpret_cast<uintptr_t>(address) - region->range.begin, region->size());
    if (region->ended_by != nullptr) text.format(" that {} has released", region->ended_by);
  }
  if (on_device) text.append("; only aclrtMemcpy and its like can reach it");
}

// Returns whether the instruction can now be repeated.
bool report_fault(const void* address) {
  if (pass_guard(address)) return true;
  Text text;
  describe_fault(text, address);
  if (!text.empty()) report_finding("SIGSEGV", text.view());
  return false;
}

void on_fault(int number, siginfo_t* info, void* context) {
  const bool was_sent = info->si_code <= 0;
  const int error = errno;
  const bool is_mended = !was_sent && report_fault(info->si_addr);
  errno = error;
  if (is_mended) return;
  if (replaced_action.sa_handler == SIG_DFL || replaced_action.sa_handler == SIG_IGN) {
    // The instruction faults again, and that ends the process.
    sigaction(number, &replaced_action, nullptr);
    if (was_sent) raise(number);
  } else if ((replaced_action.sa_flags & SA_SIGINFO) != 0) {
    replaced_action.sa_sigaction(number, info, context);
  } else {
    replaced_action.sa_handler(number);
  }
}

}  // namespace

void watch_for_faults() {
  constinit static bool is_watching = false;
  if (settings().report.empty() || std::exchange(is_watching, true)) return;
  // The flags and the mask stay those that the program's handler expects.
  sigaction(SIGSEGV, nullptr, &replaced_action);
  struct sigaction action = replaced_action;
  action.sa_sigaction = on_fault;
  action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

bool faults_are_explained() {
  struct sigaction action{};
  return !settings().report.empty() && sigaction(SIGSEGV, nullptr, &action) == 0 &&
         action.sa_sigaction == on_fault;
}

}  // namespace openaclnn::strict
