// OPENACLNN_STRICT=1: mistakes that a device would punish show up every time.
#include <cstdlib>
#include <cstring>
#include <thread>

#include "support/support.h"

namespace openaclnn::test {
namespace {

constexpr aclrtMemcpyKind kUp = ACL_MEMCPY_HOST_TO_DEVICE;
constexpr aclrtMemcpyKind kDown = ACL_MEMCPY_DEVICE_TO_HOST;
constexpr aclrtMemcpyKind kAcross = ACL_MEMCPY_DEVICE_TO_DEVICE;

// Queues a call and lets go of its descriptors and executor, as frameworks do.
aclnnStatus enqueue(const Call& call, aclrtStream stream) {
  Invocation invocation(call);
  require(invocation.plan());
  return invocation.launch(stream);
}

// Looks behind the runtime's back, which would refuse to copy while work is pending.
int32_t peek(const Tensor& tensor) { return *static_cast<const int32_t*>(tensor.data); }

class Strict : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    setenv("OPENACLNN_STRICT", "1", 1);
    setenv("OPENACLNN_BACKEND", "cpu", 1);
  }

  void SetUp() override {
    ASSERT_TRUE(openaclnnIsStrict());
    require(aclrtSetDevice(0));
    require(aclrtCreateStream(&stream));
    require(aclrtCreateStream(&other_stream));
    require(aclrtCreateEvent(&event));
    counter = tensor<int32_t>({10});
    other_counter = tensor<int32_t>({10});
    one = tensor<int32_t>({1});
  }

  void TearDown() override {
    require(aclrtSetDevice(0));
    if (event != nullptr) expect_success(aclrtDestroyEvent(event));
    if (stream != nullptr) expect_success(aclrtDestroyStream(stream));
    expect_success(aclrtDestroyStream(other_stream));
    expect_success(aclrtResetDeviceForce(0));
  }

  void decrement(const Tensor& target, aclrtStream on) const {
    require(enqueue(foreach_sub_scalar_call({target}, one, {target}), on));
  }

  // Index 1 is out of range for `counter`.
  void queue_bad_put(aclrtStream on) const {
    EXPECT_THAT(enqueue(put_call(counter, one, one), on), Succeeds());
  }

  aclrtStream stream = nullptr;
  aclrtStream other_stream = nullptr;
  aclrtEvent event = nullptr;
  Tensor counter;
  Tensor other_counter;
  Tensor one;
};

using Deferral = Strict;
using DeferredFailure = Strict;
using Race = Strict;
using StrictMemory = Strict;
using StrictContext = Strict;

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
  decrement(other_counter, other_stream);
  int32_t expected = 10;
  for (const auto& wait : waits) {
    decrement(counter, stream);
    require(aclrtRecordEvent(event, stream));
    EXPECT_EQ(peek(counter), expected);
    EXPECT_THAT(wait(), Succeeds());
    EXPECT_EQ(peek(counter), --expected);
  }
  EXPECT_EQ(idle, ACL_STREAM_STATUS_COMPLETE);
  EXPECT_EQ(reached, ACL_EVENT_RECORDED_STATUS_COMPLETE);
  EXPECT_EQ(peek(other_counter), 10);
}

TEST_F(Deferral, TheDefaultStreamDoesNotSynchroniseWithOthers) {
  decrement(counter, stream);
  decrement(other_counter, nullptr);
  EXPECT_EQ(peek(other_counter), 10);
  require(aclrtSynchronizeStream(nullptr));
  EXPECT_EQ((Dims{peek(counter), peek(other_counter)}), (Dims{10, 9}));
}

TEST_F(Deferral, SynchronisingTheDeviceRunsTheStreamsOfTheCurrentContext) {
  decrement(counter, stream);
  decrement(counter, nullptr);
  aclrtContext context = nullptr;
  require(aclrtCreateContext(&context, 0));
  decrement(other_counter, nullptr);
  require(aclrtSetDevice(0));
  EXPECT_THAT(aclrtSynchronizeDevice(), Succeeds());
  EXPECT_EQ((Dims{peek(counter), peek(other_counter)}), (Dims{8, 10}));
  EXPECT_THAT(aclrtDestroyContext(context), Succeeds());
  EXPECT_EQ(peek(other_counter), 9);
}

TEST_F(Deferral, OnlyTheLastResetWaits) {
  require(aclrtSetDevice(0));
  decrement(counter, stream);
  require(aclrtResetDevice(0));
  EXPECT_EQ(peek(counter), 10);
  require(aclrtResetDevice(0));
  EXPECT_EQ(peek(counter), 9);
}

TEST_F(Deferral, SynchronousMemoryCallsDoNotWait) {
  decrement(counter, nullptr);
  EXPECT_THAT(aclrtMemset(other_counter.data, 4, 0, 4), Succeeds());
  EXPECT_THAT(tensor<float>({1}), Holds({1}));
  EXPECT_EQ(peek(counter), 10);
}

TEST_F(Deferral, AnEventCoversOnlyTheWorkBeforeIt) {
  decrement(counter, stream);
  require(aclrtRecordEvent(event, stream));
  decrement(counter, stream);
  require(aclrtSynchronizeEvent(event));
  EXPECT_EQ(peek(counter), 9);
}

TEST_F(Deferral, AStreamRunsWhatItWaitsForAndNoMore) {
  decrement(counter, stream);
  require(aclrtRecordEvent(event, stream));
  decrement(counter, stream);
  require(aclrtStreamWaitEvent(other_stream, event));
  require(enqueue(foreach_copy_call({counter}, {other_counter}), other_stream));
  // The wait is for the record that was the latest when it was queued.
  require(aclrtRecordEvent(event, stream));
  require(aclrtDestroyEvent(std::exchange(event, nullptr)));
  EXPECT_EQ(peek(counter), 10);
  require(aclrtSynchronizeStream(other_stream));
  EXPECT_EQ((Dims{peek(counter), peek(other_counter)}), (Dims{9, 9}));
}

TEST_F(Deferral, WithoutAnEventAConsumerGetsStaleData) {
  decrement(counter, stream);
  require(enqueue(foreach_sub_scalar_call({counter}, one, {other_counter}), other_stream));
  require(aclrtSynchronizeStream(other_stream));
  EXPECT_EQ(peek(other_counter), 9);
}

TEST_F(Deferral, StreamsMayHandWorkBackAndForthAtLength) {
  constexpr int32_t kHandovers = 20000;
  for (int32_t i = 0; i < kHandovers; ++i) {
    std::swap(stream, other_stream);
    decrement(counter, other_stream);
    require(aclrtRecordEvent(event, other_stream));
    require(aclrtStreamWaitEvent(stream, event));
  }
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
  EXPECT_EQ(peek(counter), 10 - kHandovers);
}

TEST_F(Deferral, AWaitOutlivesTheStreamOfItsEvent) {
  decrement(counter, stream);
  require(aclrtRecordEvent(event, stream));
  require(aclrtStreamWaitEvent(other_stream, event));
  decrement(counter, other_stream);
  require(aclrtDestroyStream(std::exchange(stream, nullptr)));
  EXPECT_THAT(aclrtSynchronizeEvent(event), Succeeds());
  EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
  EXPECT_EQ(peek(counter), 8);
}

TEST_F(Deferral, ElapsedTimeDoesNotWait) {
  decrement(counter, stream);
  require(aclrtRecordEvent(event, stream));
  float ms = -1;
  EXPECT_THAT(aclrtEventElapsedTime(&ms, event, event), FailsWith(107006, "startEvent"));
  EXPECT_EQ(peek(counter), 10);
  require(aclrtSynchronizeEvent(event));
  EXPECT_THAT(aclrtEventElapsedTime(&ms, event, event), Succeeds());
  EXPECT_EQ(ms, 0);
}

TEST_F(Deferral, CopiesAndFillsAreQueuedInOrder) {
  void* pinned = nullptr;
  require(aclrtMallocHost(&pinned, 4));
  const Tensor host = borrowed(pinned, ACL_INT32, {1});
  std::memset(pinned, 0, 4);
  require(aclrtMemsetAsync(counter.data, 4, 0, 4, stream));
  decrement(counter, stream);
  require(aclrtMemcpyAsync(other_counter.data, 4, counter.data, 4, kAcross, stream));
  require(aclrtMemcpyAsync(pinned, 4, other_counter.data, 4, kDown, stream));
  EXPECT_EQ((Dims{peek(counter), peek(other_counter), peek(host)}), (Dims{10, 10, 0}));
  EXPECT_THAT(aclrtFreeHost(pinned), FailsWith(kRefused, "aclrtMemcpyAsync"));
  require(aclrtSynchronizeStream(stream));
  EXPECT_EQ(peek(host), -1);
  EXPECT_THAT(aclrtFreeHost(pinned), Succeeds());
}

TEST_F(Deferral, ACopyWithUnpinnedMemoryDrainsItsStreamFirst) {
  decrement(counter, stream);
  int32_t host = 0;
  EXPECT_THAT(aclrtMemcpyAsync(&host, 4, counter.data, 4, kDown, stream), Succeeds());
  EXPECT_EQ(host, 9);
  decrement(counter, other_stream);
  EXPECT_THAT(aclrtMemcpyAsync(&host, 4, counter.data, 4, kDown, stream),
              FailsWith(kRefused, "aclnnForeachSubScalar"));
}

TEST_F(Deferral, QueuedWorkOutlivesARepeatableExecutor) {
  {
    Invocation invocation(foreach_sub_scalar_call({counter}, one, {counter}));
    invocation.plan_repeatable();
    require(invocation.launch(stream));
    require(invocation.launch(stream));
  }
  require(aclrtSynchronizeStream(stream));
  EXPECT_EQ(peek(counter), 8);
}

TEST_F(DeferredFailure, IsReturnedOnceByTheNextSynchronisationAndLaterWorkRuns) {
  const std::function<aclError()> waits[] = {
      [&] { return aclrtSynchronizeStream(stream); },
      [&] { return aclrtSynchronizeStreamWithTimeout(stream, -1); },
      [&] { return aclrtSynchronizeEvent(event); }, [&] { return aclrtSynchronizeDevice(); }};
  int32_t expected = 10;
  for (const auto& wait : waits) {
    queue_bad_put(stream);
    decrement(counter, stream);
    require(aclrtRecordEvent(event, stream));
    EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
    EXPECT_THAT(wait(), FailsWith(kInvalid, "aclnnInplacePut", "index[0] is 1"));
    EXPECT_EQ(peek(counter), --expected);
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
  queue_bad_put(nullptr);
  EXPECT_THAT(aclrtResetDevice(0), FailsWith(kInvalid, "index[0]"));
  EXPECT_THAT(aclrtResetDevice(0), FailsWith(507007));
  aclrtContext context = nullptr;
  require(aclrtCreateContext(&context, 0));
  queue_bad_put(nullptr);
  EXPECT_THAT(aclrtDestroyContext(context), FailsWith(kInvalid, "index[0]"));
  EXPECT_THAT(aclrtSetCurrentContext(context), FailsWith(kRefused));
}

TEST_F(DeferredFailure, DoesNotDelayTheChecksOfAddresses) {
  EXPECT_THAT(enqueue(zero_call(counter.with_data(nullptr)), stream), FailsWith(kNull, "selfRef"));
  EXPECT_THAT(enqueue(zero_call(borrowed(counter.data, ACL_INT32, {2})), stream),
              FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
}

TEST_F(DeferredFailure, SynchronisingTheDeviceNamesThatOfEveryStream) {
  queue_bad_put(stream);
  const Tensor seven = tensor<int32_t>({7});
  require(enqueue(put_call(other_counter, seven, one), other_stream));
  EXPECT_EQ(aclrtSynchronizeDevice(), ACLNN_ERR_PARAM_INVALID);
  EXPECT_THAT(aclGetRecentErrMsg(), testing::ContainsRegex("index.0. is 1.*index.0. is 7"));
  EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
}

TEST_F(Race, EveryOperandIsGuardedUntilItsWorkHasRun) {
  for_every_operand([&](const Call& call, Tensor& operand, const std::string&) {
    const StatusMatcher is_refused = FailsWith(kRefused, call.name);
    const StatusMatcher reading = call.writes(operand) ? is_refused : Succeeds();
    int32_t host = 0;
    require(enqueue(call, stream));
    const int32_t before = peek(operand);
    EXPECT_THAT(aclrtFree(operand.data), is_refused);
    EXPECT_THAT(aclrtMemset(operand.data, 4, 0, 4), is_refused);
    EXPECT_THAT(aclrtMemcpy(operand.data, 4, &host, 4, kUp), is_refused);
    EXPECT_THAT(aclrtMemcpy2d(operand.data, 4, &host, 4, 4, 1, kUp), is_refused);
    EXPECT_THAT(aclrtMemcpy(&host, 4, operand.data, 4, kDown), reading);
    EXPECT_THAT(aclrtMemcpy2d(&host, 4, operand.data, 4, 4, 1, kDown), reading);
    EXPECT_EQ(peek(operand), before);
    require(aclrtSynchronizeStream(stream));
    EXPECT_THAT(aclrtMemset(operand.data, 4, 0, 4), Succeeds());
  });
}

TEST_F(Race, IsDecidedByByteSpans) {
  const Tensor bytes = noise(ACL_UINT8, {8});
  require(enqueue(zero_call(bytes.view({2}, {-3}, 5)), stream));
  for (int64_t at = 0; at < 8; ++at) {
    EXPECT_THAT(aclrtMemset(bytes.at_byte(at), 1, 0, 1),
                2 <= at && at <= 5 ? FailsWith(kRefused, "aclnnInplaceZero") : Succeeds())
        << at;
  }
  EXPECT_THAT(aclrtFree(bytes.data), FailsWith(kRefused, "aclnnInplaceZero"));
  require(aclrtSynchronizeStream(stream));
}

TEST_F(Race, AnEmptyViewGuardsNothing) {
  require(enqueue(zero_call(counter.shaped({0})), stream));
  EXPECT_THAT(aclrtMemset(counter.data, 4, 0, 4), Succeeds());
}

TEST_F(Race, QueuedCopiesAndFillsCount) {
  int32_t host = 0;
  require(aclrtMemsetAsync(counter.data, 4, 0, 4, stream));
  require(aclrtMemcpyAsync(other_counter.data, 4, one.data, 4, kAcross, nullptr));
  EXPECT_THAT(aclrtMemcpy(&host, 4, counter.data, 4, kDown),
              FailsWith(kRefused, "aclrtMemsetAsync"));
  EXPECT_THAT(aclrtMemcpy(&host, 4, other_counter.data, 4, kDown),
              FailsWith(kRefused, "aclrtMemcpyAsync"));
  EXPECT_THAT(aclrtFree(one.data), FailsWith(kRefused, "aclrtMemcpyAsync"));
  EXPECT_THAT(one, Holds({1}));
}

TEST_F(Race, IsSeenFromOtherThreadsAndContexts) {
  decrement(counter, nullptr);
  std::thread([&] {
    EXPECT_THAT(aclrtFree(counter.data), FailsWith(kRefused, "aclnnForeachSubScalar"));
    aclrtContext context = nullptr;
    require(aclrtCreateContext(&context, 0));
    EXPECT_THAT(aclrtMemset(counter.data, 4, 0, 4), FailsWith(kRefused, "aclnnForeachSubScalar"));
    require(aclrtDestroyContext(context));
  }).join();
}

TEST_F(StrictMemory, IsFreshWithAllBitsSet) {
  for (const auto allocate : {aclrtMalloc, aclrtMallocAlign32}) {
    void* block = nullptr;
    require(allocate(&block, 1001, ACL_MEM_MALLOC_HUGE_FIRST));
    Bytes content(1001);
    require(aclrtMemcpy(content.data(), 1001, block, 1001, kDown));
    EXPECT_EQ(content, Bytes(1001, 0xff));
    require(aclrtFree(block));
  }
}

TEST_F(StrictMemory, HostAndFreedPointersAreRefusedAtLaunch) {
  void* pinned = nullptr;
  require(aclrtMallocHost(&pinned, 64));
  int32_t host[16] = {};
  for (void* data : {static_cast<void*>(host), pinned}) {
    for_every_operand([&](const Call& call, Tensor& operand, const std::string& label) {
      operand.data = data;
      EXPECT_THAT(enqueue(call, stream), FailsWith(kInvalid, call.name, label, "aclrtMalloc"));
    });
  }
  require(aclrtFreeHost(pinned));
  void* const freed = noise(ACL_FLOAT, {4}).data;
  EXPECT_THAT(enqueue(zero_call(borrowed(freed, ACL_FLOAT, {4})), stream),
              FailsWith(kInvalid, "selfRef"));
}

TEST_F(StrictContext, ANewThreadHasNone) {
  require(aclrtRecordEvent(event, stream));
  std::thread([&] {
    const StatusMatcher is_refused = FailsWith(kNoContext, "context");
    int32_t host = 0;
    void* made = &host;
    size_t size = 0;
    aclrtStreamStatus idle{};
    EXPECT_THAT(aclrtGetCurrentContext(&made), is_refused);
    EXPECT_EQ(made, &host);
    EXPECT_THAT(aclrtGetDevice(&host), is_refused);
    EXPECT_THAT(aclrtSynchronizeDevice(), is_refused);
    EXPECT_THAT(aclrtCreateStream(&made), is_refused);
    EXPECT_THAT(aclrtCreateStreamWithConfig(&made, 0, 0), is_refused);
    EXPECT_THAT(aclrtCreateEvent(&made), is_refused);
    EXPECT_THAT(aclrtCreateEventWithFlag(&made, ACL_EVENT_SYNC), is_refused);
    EXPECT_THAT(aclrtMalloc(&made, 4, ACL_MEM_MALLOC_HUGE_FIRST), is_refused);
    EXPECT_THAT(aclrtMallocAlign32(&made, 4, ACL_MEM_MALLOC_HUGE_FIRST), is_refused);
    EXPECT_THAT(aclrtMallocHost(&made, 4), is_refused);
    EXPECT_THAT(aclrtGetMemInfo(ACL_HBM_MEM, &size, &size), is_refused);
    EXPECT_THAT(aclrtMemcpy(counter.data, 4, &host, 4, kUp), is_refused);
    EXPECT_THAT(aclrtMemcpy2d(counter.data, 4, &host, 4, 4, 1, kUp), is_refused);
    EXPECT_THAT(aclrtMemset(counter.data, 4, 0, 4), is_refused);
    for (aclrtStream used : {stream, aclrtStream{}}) {
      EXPECT_THAT(aclrtMemcpyAsync(counter.data, 4, one.data, 4, kAcross, used), is_refused);
      EXPECT_THAT(aclrtMemsetAsync(counter.data, 4, 0, 4, used), is_refused);
      EXPECT_THAT(aclrtSynchronizeStream(used), is_refused);
      EXPECT_THAT(aclrtSynchronizeStreamWithTimeout(used, -1), is_refused);
      EXPECT_THAT(aclrtStreamQuery(used, &idle), is_refused);
      EXPECT_THAT(aclrtRecordEvent(event, used), is_refused);
      EXPECT_THAT(aclrtResetEvent(event, used), is_refused);
      EXPECT_THAT(aclrtStreamWaitEvent(used, event), is_refused);
      EXPECT_THAT(enqueue(zero_call(counter), used), is_refused);
    }
    EXPECT_THAT(aclrtDestroyStream(stream), is_refused);
  }).join();
  EXPECT_THAT(counter, Holds({10}));
}

TEST_F(StrictContext, IsCheckedAfterTheArgumentsAndNotNeededToFreeOrPlan) {
  std::thread([&] {
    uint32_t devices = 0;
    EXPECT_THAT(aclrtGetDeviceCount(&devices), Succeeds());
    EXPECT_THAT(aclrtCreateStream(nullptr), FailsWith(kBadArgument));
    EXPECT_THAT(aclrtMemcpy(counter.data, 3, one.data, 4, kAcross), FailsWith(kRefused));
    EXPECT_THAT(aclrtMemcpy(counter.data, 4, counter.data, 4, kAcross), Succeeds());
    EXPECT_THAT(plan(zero_call(counter)), Succeeds());
    other_counter = Tensor();
  }).join();
}

TEST_F(StrictContext, ComesFromSettingTheDeviceOrAContextAndEndsWithIt) {
  aclrtContext shared = nullptr;
  require(aclrtGetCurrentContext(&shared));
  std::thread([&] {
    require(aclrtSetCurrentContext(shared));
    EXPECT_THAT(zero(counter), Succeeds());
    aclrtContext own = nullptr;
    require(aclrtCreateContext(&own, 0));
    EXPECT_THAT(zero(counter), Succeeds());
    require(aclrtDestroyContext(own));
    EXPECT_THAT(aclrtSynchronizeDevice(), FailsWith(kNoContext));
  }).join();
  require(aclrtResetDevice(0));
  EXPECT_THAT(aclrtSynchronizeDevice(), FailsWith(kNoContext));
}

TEST_F(StrictContext, EndsWhenAnotherThreadDestroysIt) {
  aclrtContext own = nullptr;
  require(aclrtCreateContext(&own, 0));
  std::thread([&] { EXPECT_THAT(aclrtDestroyContext(own), Succeeds()); }).join();
  EXPECT_THAT(enqueue(zero_call(counter), nullptr), FailsWith(kNoContext));
}

}  // namespace
}  // namespace openaclnn::test
