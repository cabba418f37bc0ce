#include "strict/fixture.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <stdexcept>

#include "hooks/hooks.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer's interface.
extern "C" [[gnu::weak]] void __lsan_disable();

namespace openaclnn::test {
namespace {

class LinesMatcher {
 public:
  using is_gtest_matcher = void;

  explicit LinesMatcher(std::vector<std::string> parts) : parts_(std::move(parts)) {}

  bool MatchAndExplain(const std::string& text, std::ostream* /*explanation*/) const {
    std::istringstream lines(text);
    std::string line;
    for (const std::string& part : parts_) {
      if (!std::getline(lines, line) || line.find(part) == std::string::npos) return false;
    }
    return !std::getline(lines, line);
  }

  void DescribeTo(std::ostream* description) const {
    *description << "has just a line for each of " << testing::PrintToString(parts_);
  }
  void DescribeNegationTo(std::ostream* description) const { *description << "has other lines"; }

 private:
  std::vector<std::string> parts_;
};

}  // namespace

Session::Session() {
  if (!openaclnnIsStrict()) throw std::runtime_error("these tests need OPENACLNN_STRICT=1");
  openaclnnTestSetPatience(0);
  require(aclrtSetDevice(0));
  require(aclrtCreateStream(&stream));
  require(aclrtCreateStream(&other_stream));
  require(aclrtCreateEvent(&event));
  counter = tensor<int32_t>({10});
  other_counter = tensor<int32_t>({10});
  one = tensor<int32_t>({1});
}

Session::~Session() {
  expect_success(aclrtSetDevice(0));
  expect_success(aclrtSynchronizeDevice());
  streams_.insert(streams_.end(), {stream, other_stream});
  events_.push_back(event);
  std::erase(streams_, nullptr);
  std::erase(events_, nullptr);
  for (aclrtStream made : streams_) expect_success(aclrtDestroyStream(made));
  for (aclrtEvent made : events_) expect_success(aclrtDestroyEvent(made));
  for (void* made : pinned_) expect_success(aclrtFreeHost(made));
  kept_.clear();
  counter = other_counter = one = Tensor();
  expect_success(aclrtResetDeviceForce(0));
}

aclrtStream Session::new_stream() {
  require(aclrtCreateStream(&streams_.emplace_back()));
  return streams_.back();
}

aclrtEvent Session::new_event(uint32_t flag) {
  require(aclrtCreateEventWithFlag(&events_.emplace_back(), flag));
  return events_.back();
}

int32_t* Session::new_pinned(size_t size) {
  require(aclrtMallocHost(&pinned_.emplace_back(), size));
  return static_cast<int32_t*>(std::memset(pinned_.back(), 0, size));
}

aclnnStatus Session::queue(const Call& call, aclrtStream on) {
  for (const Argument& argument : call.arguments)
    kept_.insert(kept_.end(), argument.tensors.begin(), argument.tensors.end());
  const Tensor& workspace = kept_.emplace_back(tensor(Bytes(kWorkspaceSize)));
  return launch_with(call, workspace.data, kWorkspaceSize, on);
}

aclnnStatus Session::decrement(const Tensor& target, aclrtStream on) {
  return queue(foreach_sub_scalar_call({target}, one, {target}), on);
}

void Session::queue_bad_put(aclrtStream on) { require(queue(put_call(counter, one, one), on)); }

void Session::order(aclrtStream earlier, aclrtStream later) {
  require(aclrtRecordEvent(event, earlier));
  require(aclrtStreamWaitEvent(later, event));
}

aclnnStatus launch_with(const Call& call, void* workspace, uint64_t size, aclrtStream stream) {
  Invocation invocation(call);
  require(invocation.plan());
  return call.phase_two(workspace, size, invocation.release_executor(), stream);
}

int32_t value_of(const Tensor& tensor) {
  int32_t value = 0;
  const aclError status = aclrtMemcpy(&value, 4, tensor.data, 4, kDown);
  if (status == ACL_SUCCESS) return value;
  EXPECT_THAT(status, FailsWith(kRefused, "yet to write"));
  return kPending;
}

std::string mention_of(aclrtStream stream) {
  if (stream == nullptr) return "the default stream";
  std::ostringstream text;
  text << '(' << stream << ')';
  return text.str();
}

bool host_can_read(const void* address) {
  int ends[2] = {};
  if (pipe(ends) != 0) throw std::runtime_error("pipe failed");
  // Not write(), where a sanitizer would look at the byte itself.
  const bool was_read = syscall(SYS_write, ends[1], address, 1) == 1;
  for (const int end : ends) close(end);
  return was_read;
}

void in_strict_process(std::vector<std::string> variables, const std::function<void()>& body,
                       const testing::Matcher<const std::string&>& output) {
  variables.emplace_back("OPENACLNN_STRICT=1");
  const auto forgiven = [&] {
    if (__lsan_disable != nullptr) __lsan_disable();
    body();
  };
  in_fresh_process(variables, forgiven, output);
}

void expect_report(std::vector<std::string> variables, const std::function<void()>& body,
                   const std::vector<std::string>& findings) {
  variables.emplace_back("OPENACLNN_REPORT=/dev/stderr");
  in_strict_process(variables, body, LinesMatcher(findings));
}

}  // namespace openaclnn::test
