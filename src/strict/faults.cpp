#include "strict/faults.h"

#include <csignal>
#include <mutex>

#include "core/locks.h"
#include "core/settings.h"
#include "strict/addresses.h"
#include "strict/findings.h"

namespace openaclnn::strict {
namespace {

constinit struct sigaction replaced_action{};

void explain_fault(const void* address) {
  Text text;
  text.format("host code touched device memory at {}", address);
  // This very thread may hold the lock.
  if (const std::unique_lock lock(locks.strict, std::try_to_lock); lock) {
    if (const Region* region = find_region(address)) {
      text.format(", byte {} of a block of {}",
                  reinterpret_cast<uintptr_t>(address) - region->range.begin, region->size());
      if (region->ended_by != nullptr) text.format(" that {} has released", region->ended_by);
    }
  }
  text.append("; only aclrtMemcpy and its like can reach it");
  report_finding("SIGSEGV", text.view());
}

void on_fault(int number, siginfo_t* info, void* context) {
  const bool was_sent = info->si_code <= 0;
  if (!was_sent && is_device_address(info->si_addr)) explain_fault(info->si_addr);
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
  if (settings().report.empty()) return;
  // The flags and the mask stay those that the program's handler expects.
  sigaction(SIGSEGV, nullptr, &replaced_action);
  struct sigaction action = replaced_action;
  action.sa_sigaction = on_fault;
  action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace openaclnn::strict
