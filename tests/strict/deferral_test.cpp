// Work runs when the program waits for it, and its failures show then.
#include <thread>

#include "strict/fixture.h"

namespace openaclnn::test {
namespace {

using Deferral = Strict;
using DeferredFailure = Strict;

TEST_F(Deferral, WorkRunsAtAnyWaitForItsStreamAndNoSooner) {
  aclrtStreamStatus idle = ACL_STREAM_STATUS_RESERVED;
  auto reached = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  const std::function<aclError()> waits[] = {
      [&] { return aclrtSynchronizeStream(stream); },
      [&] { return aclrtSynchronizeStreamWithTimeout(stream, 1); },
      [&] { return aclrtStreamQuery(stream, &idle); },
      [&] { return aclrtSynchronizeEvent(event); },
      [&] { return aclrtQueryEventStatus(event, &reached); },
      [&] { return aclrtDestroyStream(std::exchange(stream, nullptr)); }};
  require(decrement(other_counter, other_stream));
  int32_t expected = 10;
  for (const auto& wait : waits) {
    require(decrement(counter, stream));
    require(aclrtRecordEvent(event, stream));
    EXPECT_EQ(value_of(counter), kPending);
    EXPECT_THAT(wait(), Succeeds());
    EXPECT_EQ(value_of(counter), --expected);
  }
  EXPECT_EQ(idle, ACL_STREAM_STATUS_COMPLETE);
  EXPECT_EQ(reached, ACL_EVENT_RECORDED_STATUS_COMPLETE);
  EXPECT_EQ(value_of(other_counter), kPending);
}

TEST_F(Deferral, TheDefaultStreamDoesNotSynchroniseWithOthers) {
  require(decrement(counter, stream));
  require(decrement(other_counter, nullptr));
  require(aclrtSynchronizeStream(nullptr));
  EXPECT_EQ((Dims{value_of(counter), value_of(other_counter)}), (Dims{kPending, 9}));
}

TEST_F(Deferral, SynchronisingTheDeviceRunsTheStreamsOfTheCurrentContext) {
  const Tensor third = tensor<int32_t>({10});
  require(decrement(counter, stream));
  require(decrement(third, nullptr));
  aclrtContext context = nullptr;
  require(aclrtCreateContext(&context, 0));
  require(decrement(other_counter, nullptr));
  require(aclrtSetDevice(0));
  EXPECT_THAT(aclrtSynchronizeDevice(), Succeeds());
  EXPECT_EQ((Dims{value_of(counter), value_of(third), value_of(other_counter)}),
            (Dims{9, 9, kPending}));
  EXPECT_THAT(aclrtDestroyContext(context), Succeeds());
  EXPECT_EQ(value_of(other_counter), 9);
}

TEST_F(Deferral, SynchronousMemoryCallsDoNotWait) {
  require(decrement(counter, nullptr));
  EXPECT_THAT(aclrtMemset(other_counter.data, 4, 0, 4), Succeeds());
  EXPECT_THAT(tensor<float>({1}), Holds({1}));
  EXPECT_EQ(value_of(counter), kPending);
}

TEST_F(Deferral, AnEventCoversOnlyTheWorkBeforeIt) {
  require(decrement(counter, stream));
  require(aclrtRecordEvent(event, stream));
  require(decrement(other_counter, stream));
  require(aclrtSynchronizeEvent(event));
  EXPECT_EQ((Dims{value_of(counter), value_of(other_counter)}), (Dims{9, kPending}));
}

TEST_F(Deferral, AStreamRunsWhatItWaitsForAndNoMore) {
  require(decrement(counter, stream));
  require(aclrtRecordEvent(event, stream));
  require(decrement(other_counter, stream));
  require(aclrtStreamWaitEvent(other_stream, event));
  require(decrement(counter, other_stream));
  // The wait is for the record that was the latest when it was queued.
  require(aclrtRecordEvent(event, stream));
  require(aclrtDestroyEvent(std::exchange(event, nullptr)));
  require(aclrtSynchronizeStream(other_stream));
  EXPECT_EQ((Dims{value_of(counter), value_of(other_counter)}), (Dims{8, kPending}));
}

TEST_F(Deferral, ElapsedTimeDoesNotWait) {
  require(decrement(counter, stream));
  require(aclrtRecordEvent(event, stream));
  float ms = -1;
  EXPECT_THAT(aclrtEventElapsedTime(&ms, event, event), FailsWith(107006, "startEvent"));
  EXPECT_EQ(value_of(counter), kPending);
  require(aclrtSynchronizeEvent(event));
  EXPECT_THAT(aclrtEventElapsedTime(&ms, event, event), Succeeds());
  EXPECT_EQ(ms, 0);
}

TEST_F(Deferral, CopiesAndFillsAreQueuedInOrder) {
  int32_t* const pinned = new_pinned();
  require(aclrtMemsetAsync(counter.data, 4, 0, 4, stream));
  require(decrement(counter, stream));
  require(aclrtMemcpyAsync(other_counter.data, 4, counter.data, 4, kAcross, stream));
  require(aclrtMemcpyAsync(pinned, 4, other_counter.data, 4, kDown, stream));
  EXPECT_EQ(*pinned, 0);
  require(aclrtSynchronizeStream(stream));
  EXPECT_EQ(*pinned, -1);
}

TEST_F(Deferral, ACopyWithUnpinnedMemoryDrainsItsStreamFirst) {
  require(decrement(counter, stream));
  int32_t host = 0;
  EXPECT_THAT(aclrtMemcpyAsync(&host, 4, counter.data, 4, kDown, stream), Succeeds());
  EXPECT_EQ(host, 9);
  require(decrement(counter, other_stream));
  EXPECT_THAT(aclrtMemcpyAsync(&host, 4, counter.data, 4, kDown, stream),
              FailsWith(kRefused, "aclnnForeachSubScalar", mention_of(other_stream)));
}

TEST_F(Deferral, QueuedWorkOutlivesARepeatableExecutor) {
  Invocation invocation(foreach_sub_scalar_call({counter}, one, {counter}));
  invocation.plan_repeatable();
  require(invocation.launch(stream));
  require(invocation.launch(stream));
  require(aclDestroyAclOpExecutor(invocation.release_executor()));
  require(aclrtSynchronizeStream(stream));
  EXPECT_EQ(value_of(counter), 8);
}

TEST_F(DeferredFailure, IsReturnedOnceByTheNextSynchronisationAndLaterWorkRuns) {
  const std::function<aclError()> waits[] = {
      [&] { return aclrtSynchronizeStream(stream); },
      [&] { return aclrtSynchronizeStreamWithTimeout(stream, -1); },
      [&] { return aclrtSynchronizeEvent(event); }, [&] { return aclrtSynchronizeDevice(); }};
  int32_t expected = 10;
  for (const auto& wait : waits) {
    queue_bad_put(stream);
    require(decrement(counter, stream));
    require(aclrtRecordEvent(event, stream));
    EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
    EXPECT_THAT(wait(),
                FailsWith(kInvalid, "aclnnInplacePut", mention_of(stream), "index[0] is 1"));
    EXPECT_EQ(value_of(counter), --expected);
    EXPECT_THAT(aclrtSynchronizeDevice(), Succeeds());
  }
}

TEST_F(DeferredFailure, OutlastsAQuery) {
  queue_bad_put(stream);
  require(aclrtRecordEvent(event, stream));
  aclrtStreamStatus idle{};
  aclrtEventRecordedStatus reached{};
  EXPECT_THAT(aclrtQueryEventStatus(event, &reached), Succeeds());
  EXPECT_THAT(aclrtStreamQuery(stream, &idle), Succeeds());
  EXPECT_THAT(aclrtSynchronizeStream(stream), FailsWith(kInvalid, "index[0] is 1"));
}

TEST_F(DeferredFailure, IsNotLostToAnUnpinnedCopy) {
  queue_bad_put(stream);
  int32_t host = 0;
  const aclError copied = aclrtMemcpyAsync(&host, 4, counter.data, 4, kDown, stream);
  EXPECT_THAT(copied + aclrtSynchronizeStream(stream), FailsWith(kInvalid, "index[0] is 1"));
}

TEST_F(DeferredFailure, IsReportedToTheThreadThatWaits) {
  queue_bad_put(stream);
  std::thread([&] {
    require(aclrtSetDevice(0));
    EXPECT_THAT(aclrtSynchronizeStream(stream), FailsWith(kInvalid, "index[0] is 1"));
  }).join();
}

TEST_F(DeferredFailure, IsReturnedByTeardownWhichStillHappens) {
  queue_bad_put(stream);
  EXPECT_THAT(aclrtDestroyStream(stream), FailsWith(kInvalid, "index[0]"));
  EXPECT_THAT(aclrtSynchronizeStream(std::exchange(stream, nullptr)), FailsWith(kDeadHandle));
  aclrtContext context = nullptr;
  require(aclrtCreateContext(&context, 0));
  queue_bad_put(nullptr);
  EXPECT_THAT(aclrtDestroyContext(context), FailsWith(kInvalid, "index[0]"));
  EXPECT_THAT(aclrtSetCurrentContext(context), FailsWith(kRefused));
}

TEST_F(DeferredFailure, DoesNotDelayTheChecksOfAddresses) {
  EXPECT_THAT(queue(zero_call(counter.with_data(nullptr)), stream), FailsWith(kNull, "selfRef"));
  EXPECT_THAT(queue(zero_call(borrowed(counter.data, ACL_INT32, {2})), stream),
              FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
}

TEST_F(DeferredFailure, SynchronisingTheDeviceNamesThatOfEveryStream) {
  queue_bad_put(stream);
  require(queue(put_call(other_counter, tensor<int32_t>({7}), one), other_stream));
  EXPECT_THAT(aclrtSynchronizeDevice(), FailsWith(kInvalid, "index[0] is 1", "index[0] is 7"));
  EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
}

}  // namespace
}  // namespace openaclnn::test
