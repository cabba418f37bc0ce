// State that belongs to the whole process: the back end, its settings, and a fresh start.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

namespace openaclnn::test {

// Sanitizers reserve most of the address space and shadow every byte that is touched.
bool under_sanitizer();

// The threads that the process has now.
int64_t running_threads();

bool on_cpu();

// The fixture of tests whose guarantee holds on the CPU back end only.
class CpuOnly : public testing::Test {
 protected:
  void SetUp() override;
};

// Runs `body` on each instruction set that the machine has, then restores the one in use.
void on_every_instruction_set(const std::function<void()>& body);

// Sets the number of threads for as long as it lives.
class ThreadCount {
 public:
  explicit ThreadCount(uint32_t count);
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount();

 private:
  uint32_t previous_;
};

// Runs `body` in a new process, with `variables` ("NAME=value") as its only OPENACLNN_ settings.
// Its expectations count as the caller's, and all that it prints must match `output`.
// That process runs the calling test again up to this call, so the test itself must not call the
// library, but only `body`.
void in_fresh_process(const std::vector<std::string>& variables, const std::function<void()>& body,
                      const testing::Matcher<const std::string&>& output = std::string());

// Runs `body` in a fork of this process, and gives what it returned: 0 to 100. A failed
// expectation, a crash and a hang each give -1.
int in_fork(const std::function<int()>& body);

}  // namespace openaclnn::test
