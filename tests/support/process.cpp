#include "support/process.h"

#include <stdio_ext.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string_view>

#include "openaclnn/openaclnn.h"
#include "support/outcome.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' interface.
extern "C" {
// Tests ask for more memory than there is, and start threads after a fork.
const char* __asan_default_options() { return "allocator_may_return_null=1"; }
const char* __tsan_default_options() { return "allocator_may_return_null=1:die_after_fork=0"; }
[[gnu::weak]] void __sanitizer_print_stack_trace();
}
// NOLINTEND(bugprone-reserved-identifier)

namespace openaclnn::test {
namespace {

void replace_settings(const std::vector<std::string>& variables) {
  std::vector<std::string> inherited;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("OPENACLNN_")) inherited.emplace_back(*entry);
  }
  for (const std::string& entry : inherited) unsetenv(entry.substr(0, entry.find('=')).c_str());
  // These tests are about the CPU back end, on a machine with a device too.
  setenv("OPENACLNN_BACKEND", "cpu", 1);
  for (const std::string& entry : variables) {
    const size_t equals = entry.find('=');
    setenv(entry.substr(0, equals).c_str(), entry.substr(equals + 1).c_str(), 1);
  }
}

bool report_failures() {
  // GoogleTest prints no failures in the child of a death test.
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  return result.Failed();
}

[[noreturn]] void run_and_exit(const std::vector<std::string>& variables,
                               const std::function<void()>& body) {
  replace_settings(variables);
  __fpurge(stdout);  // GoogleTest's greeting.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  body();
  std::exit(report_failures() ? 1 : 0);
}

}  // namespace

bool under_sanitizer() { return __sanitizer_print_stack_trace != nullptr; }

int64_t running_threads() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "Threads:") {
  }
  int64_t count = 0;
  status >> count;
  return count;
}

bool on_cpu() { return std::string_view(openaclnnGetBackend()) == "cpu"; }

void CpuOnly::SetUp() {
  if (!on_cpu()) GTEST_SKIP() << "a guarantee of the CPU back end only";
}

void on_every_instruction_set(const std::function<void()>& body) {
  const char* const previous = openaclnnGetInstructionSet();
  for (uint32_t i = 0; const char* name = openaclnnGetSupportedInstructionSet(i); ++i) {
    SCOPED_TRACE(name);
    require(openaclnnSetInstructionSet(name));
    body();
  }
  require(openaclnnSetInstructionSet(previous));
}

ThreadCount::ThreadCount(uint32_t count) : previous_(openaclnnGetThreadCount()) {
  require(openaclnnSetThreadCount(count));
}

ThreadCount::~ThreadCount() { expect_success(openaclnnSetThreadCount(previous_)); }

void in_fresh_process(const std::vector<std::string>& variables, const std::function<void()>& body,
                      const testing::Matcher<const std::string&>& output) {
  // This style executes the program again, where the default one only forks.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run_and_exit(variables, body), testing::ExitedWithCode(0), output)
      << "with " << testing::PrintToString(variables);
}

int in_fork(const std::function<int()>& body) {
  constexpr int kFailed = 101;
  const pid_t child = fork();
  if (child == 0) {
    alarm(300);
    const int result = body();
    std::_Exit(report_failures() ? kFailed : result);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) return -1;
  return WIFEXITED(status) && WEXITSTATUS(status) != kFailed ? WEXITSTATUS(status) : -1;
}

}  // namespace openaclnn::test
