// What the tests of strict mode share.
#pragma once

#include "support/support.h"

namespace openaclnn::test {

constexpr aclrtMemcpyKind kUp = ACL_MEMCPY_HOST_TO_DEVICE;
constexpr aclrtMemcpyKind kDown = ACL_MEMCPY_DEVICE_TO_HOST;
constexpr aclrtMemcpyKind kAcross = ACL_MEMCPY_DEVICE_TO_DEVICE;

constexpr int32_t kOtherContext = 107003;
constexpr int32_t kEndlessWait = 507046;

// Ample for any call of these tests.
constexpr size_t kWorkspaceSize = 1024;

// An open device, with two streams, an event and three numbers. It releases all that it made, so a
// test sets to NULL what it has destroyed itself.
class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  aclrtStream new_stream();
  aclrtEvent new_event(uint32_t flag = ACL_EVENT_SYNC);
  // Its bytes are 0.
  int32_t* new_pinned(size_t size = 4);

  // Queues a call with a workspace of its own, and destroys its descriptors, as frameworks do.
  aclnnStatus queue(const Call& call, aclrtStream on);
  aclnnStatus decrement(const Tensor& target, aclrtStream on);
  // Index 1 is out of range for `counter`.
  void queue_bad_put(aclrtStream on);
  // Puts what `later` does next after all that `earlier` has been given.
  void order(aclrtStream earlier, aclrtStream later);

  aclrtStream stream = nullptr;
  aclrtStream other_stream = nullptr;
  aclrtEvent event = nullptr;
  Tensor counter;  // 10.
  Tensor other_counter;  // 10.
  Tensor one;

 private:
  std::vector<aclrtStream> streams_;
  std::vector<aclrtEvent> events_;
  std::vector<void*> pinned_;
  Tensors kept_;  // Queued work may use them.
};

class Strict : public testing::Test, public Session {};

aclnnStatus launch_with(const Call& call, void* workspace, uint64_t size, aclrtStream stream);

// The first element of a tensor of INT32, or kPending while queued work has yet to write it.
constexpr int32_t kPending = INT32_MIN;
int32_t value_of(const Tensor& tensor);

// How messages tell a stream from the others.
std::string mention_of(aclrtStream stream);

// Asks the kernel, so nothing faults.
bool host_can_read(const void* address);

// Runs `body` in a new process in strict mode, as in_fresh_process does. LeakSanitizer passes over
// what that leaves behind.
void in_strict_process(std::vector<std::string> variables, const std::function<void()>& body,
                       const testing::Matcher<const std::string&>& output = std::string());

// The same, with a report. That has one line for each of the findings, which has that text.
void expect_report(std::vector<std::string> variables, const std::function<void()>& body,
                   const std::vector<std::string>& findings);

}  // namespace openaclnn::test
