// Queued work, and how these calls live with the rest of a program.

#include <optional>
#include <thread>

#include "acl/acl.h"
#include "run/harness.h"

namespace openaclnn::test::one_call {
namespace {

// ForeachCopy stays queued over the stand-in too, where most operators fall back and so wait.
void queue_copy(const Array& to, const Array& from, const Stream& stream) {
  EXPECT_THAT(run("ForeachCopy", {from, to}, stream), Succeeds());
}

TEST(Streams, AReaderWaitsForTheWriter) {
  const Buffer a({1}), b({2}), c({3});
  const Stream first, second;
  queue_copy(b, a, first);
  queue_copy(c, b, second);
  EXPECT_EQ(c.floats(), Floats{1});
}

TEST(Streams, AWriterWaitsForReadersAndWriters) {
  const Buffer a({1}), b({2}), c({3});
  const Stream first, second;
  queue_copy(b, a, first);
  queue_copy(a, c, second);
  EXPECT_EQ(a.floats(), Floats{3});
  EXPECT_EQ(b.floats(), Floats{1});
  queue_copy(c, b, first);
  EXPECT_THAT(run("InplaceZero", {c}), Succeeds());
  EXPECT_THAT(first.synchronize(), Succeeds());
  EXPECT_EQ(c.floats(), Floats{0});
}

TEST(Streams, AnUploadWaitsForReaders) {
  const Buffer a({1}), b({2});
  const Stream stream;
  Floats later = {5};
  queue_copy(b, a, stream);
  EXPECT_THAT(copy(a, host(later)), Succeeds());
  EXPECT_EQ(b.floats(), Floats{1});
}

TEST(Streams, HostArraysAreFreeOnceTheCallReturns) {
  const Buffer buffer({0});
  const Stream stream;
  Floats values = {1};
  queue_copy(buffer, host(values), stream);
  values[0] = 2;
  queue_copy(host(values), buffer, stream);
  EXPECT_EQ(values, Floats{1});
}

TEST(Streams, QueuedWorkKeepsADestroyedBuffer) {
  Buffer source({1});
  const Buffer target({2});
  const Stream stream;
  queue_copy(target, source, stream);
  source.destroy();
  const Buffer successor({3});
  EXPECT_EQ(target.floats(), Floats{1});
}

TEST(Streams, DestroyingOneFinishesItsWork) {
  const Buffer source({1}), target({2});
  Stream stream;
  queue_copy(target, source, stream);
  EXPECT_THAT(stream.destroy(), Succeeds());
  EXPECT_EQ(target.floats(), Floats{1});
}

// Only strict mode queues a bad index.
class QueuedFailure : public testing::Test {
 protected:
  void SetUp() override {
    if (!on_cpu() || !openaclnnIsStrict()) GTEST_SKIP();
    Integers index = {9};
    ASSERT_THAT(run("InplacePut", {target, host(index), host(values), false}, stream), Succeeds());
  }

  const StatusMatcher is_that_failure = FailsWith(kInvalid, "aclnnInplacePut", "index[0] is 9");
  Floats values = {5};
  const Buffer target{Floats{1}};
  Stream stream;
};

TEST_F(QueuedFailure, IsReturnedOnceBySynchronising) {
  Integers index = {8};
  EXPECT_THAT(run("InplacePut", {target, host(index), host(values), false}, stream), Succeeds());
  EXPECT_THAT(stream.synchronize(), is_that_failure);
  EXPECT_EQ(last_kind(), OPENACLNN_ERROR_INDEX);
  EXPECT_THAT(stream.synchronize(), Succeeds());
  EXPECT_EQ(target.floats(), Floats{1});
}

TEST_F(QueuedFailure, IsReturnedByDestroyingTheStream) {
  openaclnnStream* const handle = stream;
  EXPECT_THAT(stream.destroy(), is_that_failure);
  EXPECT_EQ(openaclnnSynchronizeStream(handle, nullptr), kInvalid);
  EXPECT_EQ(target.floats(), Floats{1});
}

TEST_F(QueuedFailure, IsReturnedOnceByACallThatWaits) {
  EXPECT_THAT(run("InplaceZero", {host(values)}, stream), is_that_failure);
  EXPECT_EQ(values, Floats{5});
  EXPECT_THAT(run("InplaceZero", {host(values)}, stream), Succeeds());
}

TEST_F(QueuedFailure, FailsWhateverNeedsItsBuffersUntilThen) {
  const Buffer unrelated({2});
  const Stream other;
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(copy(host(values), target), is_that_failure);
    EXPECT_THAT(run("Neg", {target, unrelated}, other), is_that_failure);
    EXPECT_THAT(run("InplaceZero", {target}), is_that_failure);
  }
  EXPECT_EQ(values, Floats{5});
  EXPECT_EQ(unrelated.floats(), Floats{2});
  EXPECT_THAT(other.synchronize(), Succeeds());
  EXPECT_THAT(stream.synchronize(), is_that_failure);
  EXPECT_EQ(target.floats(), Floats{1});
}

TEST_F(QueuedFailure, OutlivesAWaitThatBoundsTheQueue) {
  const Buffer other({2});
  const Invocation zero("InplaceZero", {other});
  for (int i = 0; i < 5000; ++i) ASSERT_EQ(zero.run(stream, nullptr), 0);
  EXPECT_THAT(copy(host(values), target), is_that_failure);
  EXPECT_THAT(stream.synchronize(), is_that_failure);
}

TEST(Threads, ShareBuffersAndAStreamAndGetTheirOwnErrors) {
  constexpr int kRounds = 50;
  const Buffer one({1});
  const Stream shared;
  std::vector<std::jthread> threads;
  for (int id = 1; id <= 4; ++id) {
    threads.emplace_back([&, id] {
      const Stream own;
      const Buffer total({0});
      Floats values = {0};
      Integers index = {id};
      for (int i = 0; i < kRounds; ++i) {
        EXPECT_THAT(run("InplaceAdd", {total, one, id}, i % 2 == 0 ? own : shared), Succeeds());
        queue_copy(Buffer({0}), total, shared);
        EXPECT_THAT(run("InplacePut", {host(values), host(index), one, false}),
                    FailsWith(kInvalid, "index[0] is " + std::to_string(id)));
      }
      EXPECT_EQ(total.floats(), Floats{static_cast<float>(id * kRounds)});
    });
  }
}

TEST(Threads, MayEachDoOneStep) {
  std::optional<Stream> stream;
  std::optional<Buffer> buffer;
  Floats values = {4};
  std::thread([&] { stream.emplace(); }).join();
  std::thread([&] { buffer.emplace(Floats{0}); }).join();
  std::thread([&] { queue_copy(*buffer, host(values), *stream); }).join();
  std::thread([&] { stream.reset(); }).join();
  std::thread([&] { EXPECT_EQ(buffer->floats(), values); }).join();
  std::thread([&] { buffer.reset(); }).join();
}

TEST(Fork, LeavesADeviceToTheParent) {
  Buffer source({1}), target({2});
  const Stream stream;
  queue_copy(target, source, stream);
  const auto child = [&] {
    Floats values = {3};
    const Outcome zeroed = run("InplaceZero", {host(values)});
    const int32_t expected = has_device() ? ACL_ERROR_RT_DEV_SETUP_ERROR : 0;
    EXPECT_EQ(zeroed.status, expected);
    EXPECT_EQ(copy(host(values), target).status, expected);
    EXPECT_EQ(openaclnnDestroyStream(stream, nullptr), expected);
    source.destroy();
    return static_cast<int>(values[0]);
  };
  EXPECT_EQ(in_fork(child), has_device() ? 3 : 1);
  EXPECT_EQ(target.floats(), Floats{1});
}

TEST(TheProgram, KeepsItsContext) {
  aclrtContext own = nullptr;
  ASSERT_EQ(aclrtCreateContext(&own, 0), 0);
  {
    const Stream stream;
    Floats values = {1};
    queue_copy(Buffer({0}), host(values), stream);
    EXPECT_THAT(run("Softmax", {host(values), 9, host(values)}), FailsWith(kInvalid, "dim"));
  }
  aclrtContext current = nullptr;
  EXPECT_EQ(aclrtGetCurrentContext(&current), 0);
  EXPECT_EQ(current, own);
  EXPECT_EQ(aclrtDestroyContext(own), 0);
}

TEST(TheProgram, MayResetTheDevice) {
  ASSERT_EQ(aclrtSetDevice(0), 0);
  const Buffer source({1}), target({2});
  const Stream stream;
  queue_copy(target, source, stream);
  ASSERT_EQ(aclrtResetDevice(0), 0);
  EXPECT_THAT(run("InplaceAdd", {target, source, 1}, stream), Succeeds());
  EXPECT_EQ(target.floats(), Floats{2});
}

void expect_a_new_session_after(void (*finalise)()) {
  Floats values = {3};
  Buffer source({1}), target({2});
  Stream stream;
  EXPECT_THAT(run("InplaceOne", {host(values)}), Succeeds());
  queue_copy(target, source, stream);
  // In strict mode, a stream that outlives the runtime is a leak.
  if (under_sanitizer()) require(stream.destroy().status);
  finalise();
  source.destroy();
  EXPECT_EQ(aclFinalize(), ACL_ERROR_REPEAT_FINALIZE) << "releasing has started the runtime again";
  take_messages();

  const Buffer fresh({4});
  EXPECT_THAT(run("Neg", {fresh, host(values)}), Succeeds());
  EXPECT_EQ(values, Floats{-4});
  if (has_device()) {
    EXPECT_THAT(run("Neg", {target, fresh}), FailsWith(kInvalid, "the buffer of self has ended"));
    EXPECT_THAT(copy(host(values), target), FailsWith(kInvalid, "the buffer of from has ended"));
  }
  if (has_device() && !under_sanitizer()) {
    EXPECT_THAT(run("InplaceZero", {fresh}, stream), FailsWith(kInvalid, "stream has ended"));
  }
  EXPECT_THAT(stream.destroy(), Succeeds());
  target.destroy();
  EXPECT_EQ(fresh.floats(), Floats{4});
  aclInit(nullptr);  // For the next run of this test.
  take_messages();
}

TEST(TheProgram, MayFinaliseTheRuntime) {
  expect_a_new_session_after([] { require(aclFinalize()); });
}

TEST(TheProgram, MayDropTheLastReferenceWithoutAskingForTheCount) {
  expect_a_new_session_after([] {
    aclInit(nullptr);
    while (aclFinalizeReference(nullptr) == 0) {
    }
  });
}

// What would be findings in the two phases, since a device may get it wrong.
void do_what_works_only_here() {
  Floats values = {1, 2, 3, 4};
  const Buffer buffer(values);
  const Stream stream;
  queue_copy(buffer.view({3}, {-1}, 3), buffer.view({3}), stream);
  queue_copy(buffer, host(values), stream);
  const Given long_list = std::vector(300, host(values));
  EXPECT_THAT(run("ForeachCopy", {long_list, long_list}), Succeeds());
  EXPECT_THAT(run("Clamp", {host(values), 0, 1, host(values).view({3})}),
              FailsWith(kInvalid, "out"));
  EXPECT_THAT(run("Flip", {buffer, numbers({integer(0)}), host(values)}), Succeeds());
}

void expect_report(const std::function<void()>& body,
                   const testing::Matcher<const std::string&>& report) {
  in_fresh_process({"OPENACLNN_STRICT=1", "OPENACLNN_SOC=Ascend910B2", "OPENACLNN_LEAKS=1",
                    "OPENACLNN_REPORT=/dev/stderr"},
                   body, report);
}

TEST(StrictMode, FindsNothingAndNoLeak) { expect_report(do_what_works_only_here, ""); }

TEST(StrictMode, FindsNoLeakAfterTheProgramHasFinalised) {
  const auto body = [] {
    do_what_works_only_here();
    EXPECT_EQ(aclFinalize(), 0);
  };
  expect_report(body, "");
}

TEST(StrictMode, FindsABufferThatIsLeaked) {
  if (under_sanitizer()) GTEST_SKIP() << "it would find the leak too";
  const auto body = [] {
    openaclnnBuffer* buffer = nullptr;
    EXPECT_EQ(openaclnnCreateBuffer(100, false, &buffer, nullptr), 0);
  };
  expect_report(body, testing::HasSubstr("1, of 100 bytes"));
}

}  // namespace
}  // namespace openaclnn::test::one_call
