// Contexts, the end of the device, fork, and descriptors between the phases.
#include <thread>

#include "strict/fixture.h"

namespace openaclnn::test {
namespace {

using StrictContext = Strict;
using Descriptors = Strict;

TEST_F(StrictContext, ANewThreadHasNone) {
  require(aclrtRecordEvent(event, stream));
  Invocation planned(zero_call(counter));
  planned.plan_repeatable();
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
      EXPECT_THAT(planned.launch(used), is_refused);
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
    // Phase one alone, with no workspace to allocate.
    const Invocation described(zero_call(counter));
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    EXPECT_THAT(described.call.phase_one(described.handles.data(), &size, &executor), Succeeds());
    require(aclDestroyAclOpExecutor(executor));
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
}

TEST_F(StrictContext, EndsWhenAnotherThreadDestroysIt) {
  aclrtContext own = nullptr;
  require(aclrtCreateContext(&own, 0));
  std::thread([&] { EXPECT_THAT(aclrtDestroyContext(own), Succeeds()); }).join();
  EXPECT_THAT(aclrtMemsetAsync(counter.data, 4, 0, 4, nullptr), FailsWith(kNoContext));
}

TEST_F(StrictContext, TakesNoWorkForAStreamOfAnother) {
  aclrtContext first = nullptr;
  aclrtContext second = nullptr;
  require(aclrtGetCurrentContext(&first));
  require(aclrtRecordEvent(event, stream));
  require(aclrtCreateContext(&second, 0));
  const auto is_refused = [&] { return FailsWith(kOtherContext, mention_of(stream), "context"); };
  EXPECT_THAT(decrement(counter, stream), is_refused());
  EXPECT_THAT(aclrtMemcpyAsync(counter.data, 4, one.data, 4, kAcross, stream), is_refused());
  EXPECT_THAT(aclrtMemsetAsync(counter.data, 4, 0, 4, stream), is_refused());
  EXPECT_THAT(aclrtRecordEvent(event, stream), is_refused());
  EXPECT_THAT(aclrtResetEvent(event, stream), is_refused());
  EXPECT_THAT(aclrtStreamWaitEvent(stream, event), is_refused());
  EXPECT_THAT(aclrtDestroyStream(stream), is_refused());
  require(aclrtSetCurrentContext(first));
  EXPECT_THAT(decrement(counter, stream), Succeeds());
  require(aclrtSynchronizeStream(stream));
  EXPECT_EQ(value_of(counter), 9);
  require(aclrtDestroyContext(second));
}

// One of each thing that ends with the device, made in the current context.
struct Belongings {
  Belongings() {
    require(aclrtCreateStream(&stream));
    require(aclrtCreateEvent(&event));
    require(aclrtMalloc(&block, 4, ACL_MEM_MALLOC_HUGE_FIRST));
    require(aclrtMallocHost(&pinned, 4));
  }

  void release() const {
    EXPECT_THAT(aclrtDestroyStream(stream), Succeeds());
    EXPECT_THAT(aclrtDestroyEvent(event), Succeeds());
    EXPECT_THAT(aclrtFree(block), Succeeds());
    EXPECT_THAT(aclrtFreeHost(pinned), Succeeds());
  }

  void expect_ended_by(const char* call, int32_t status_of_handles) const {
    EXPECT_THAT(aclrtSynchronizeStream(stream), FailsWith(status_of_handles, call));
    EXPECT_THAT(aclrtDestroyStream(stream), FailsWith(status_of_handles, call));
    EXPECT_THAT(aclrtDestroyEvent(event), FailsWith(status_of_handles, call));
    EXPECT_THAT(aclrtFree(block), FailsWith(kBadArgument, call));
    EXPECT_THAT(aclrtFreeHost(pinned), FailsWith(kRefused, call));
  }

  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
  void* block = nullptr;
  void* pinned = nullptr;
};

// `open` is called twice: a device that is opened again does not bring anything back.
void expect_end(const char* call, const std::function<aclError()>& open,
                const std::function<aclError()>& close) {
  in_strict_process({}, [&] {
    require(open());
    const Belongings kept;
    Belongings().release();
    EXPECT_THAT(close(), Succeeds());
    kept.expect_ended_by(call, kNoContext);
    EXPECT_THAT(aclrtSynchronizeDevice(), FailsWith(kNoContext));
    require(open());
    kept.expect_ended_by(call, kDeadHandle);
    EXPECT_THAT(aclrtMemset(kept.block, 4, 0, 4), FailsWith(kRefused, call));
    EXPECT_THAT(run(zero_call(tensor<float>({1})), kept.stream), FailsWith(kInvalid, call));
    Belongings().release();
  });
}

TEST(EndOfTheDevice, TakesStreamsEventsAndMemoryWithIt) {
  const auto start = [] { return aclInit(nullptr) + aclrtSetDevice(0); };
  const auto set = [] { return aclrtSetDevice(0); };
  aclrtContext context = nullptr;
  expect_end("aclrtResetDevice", set, [] { return aclrtResetDevice(0); });
  expect_end("aclrtResetDeviceForce", set, [] { return aclrtResetDeviceForce(0); });
  expect_end("aclFinalize", start, aclFinalize);
  expect_end("aclFinalizeReference", start, [] { return aclFinalizeReference(nullptr); });
  expect_end(
      "aclrtDestroyContext", [&] { return aclrtCreateContext(&context, 0); },
      [&] { return aclrtDestroyContext(context); });
}

TEST(EndOfTheDevice, ComesWithTheLastResetWhichRunsTheWork) {
  in_strict_process({}, [] {
    for (int user = 0; user < 2; ++user) require(aclrtSetDevice(0));
    const Belongings kept;
    auto* const pinned = static_cast<int32_t*>(kept.pinned);
    require(aclrtMemsetAsync(pinned, 4, 0, 4, kept.stream));
    require(aclrtResetDevice(0));
    EXPECT_EQ(*pinned, -1);
    EXPECT_THAT(aclrtMemset(kept.block, 4, 0, 4), Succeeds());
    require(aclrtResetDevice(0));
    EXPECT_EQ(*pinned, 0);
    EXPECT_THAT(aclrtResetDevice(0), FailsWith(507007));
  });
}

TEST(EndOfTheDevice, ReturnsAFailureThatNobodyWaitedFor) {
  for (const bool by_reset : {false, true}) {
    in_strict_process({}, [&] {
      (new Session)->queue_bad_put(nullptr);
      EXPECT_THAT(by_reset ? aclrtResetDevice(0) : aclFinalize(),
                  FailsWith(kInvalid, "aclnnInplacePut", "index[0] is 1"));
      EXPECT_THAT(aclrtSynchronizeDevice(), FailsWith(kNoContext));
    });
  }
}

TEST(EndOfAContext, TakesOnlyItsStreamsWhileAnotherLives) {
  in_strict_process({}, [] {
    aclrtContext context = nullptr;
    require(aclrtCreateContext(&context, 0));
    const Belongings kept;
    require(aclrtSetDevice(0));
    require(aclrtDestroyContext(context));
    EXPECT_THAT(aclrtSynchronizeStream(kept.stream), FailsWith(kDeadHandle, "aclrtDestroyContext"));
    EXPECT_THAT(aclrtRecordEvent(kept.event, nullptr), Succeeds());
    EXPECT_THAT(aclrtFree(kept.block), Succeeds());
  });
}

int use_the_device() {
  const Session session;
  EXPECT_THAT(zero(session.counter), Succeeds());
  return value_of(session.counter);
}

TEST(ForkedChild, HasTheDeviceOnlyIfItsParentHadNot) {
  in_strict_process({}, [] {
    require(aclInit(nullptr));
    EXPECT_EQ(in_fork(use_the_device), 0);
    {
      const Session parent;
      Invocation planned(zero_call(parent.counter));
      planned.plan_repeatable();
      const auto try_everything = [&] {
        const auto is_refused = [] { return FailsWith(ACL_ERROR_RT_DEV_SETUP_ERROR, "forked"); };
        void* made = nullptr;
        EXPECT_THAT(aclrtSetDevice(0), is_refused());
        EXPECT_THAT(aclrtCreateContext(&made, 0), is_refused());
        EXPECT_THAT(aclrtMalloc(&made, 4, ACL_MEM_MALLOC_HUGE_FIRST), is_refused());
        EXPECT_THAT(aclrtMemset(parent.counter.data, 4, 0, 4), is_refused());
        EXPECT_THAT(aclrtSynchronizeStream(parent.stream), is_refused());
        EXPECT_THAT(planned.launch(parent.stream), is_refused());
        return 0;
      };
      EXPECT_EQ(in_fork(try_everything), 0);
      EXPECT_THAT(planned.launch_and_wait(parent.stream), Succeeds());
    }
    EXPECT_EQ(in_fork(use_the_device), 0);
  });
}

TEST_F(Descriptors, OfTensorsAndListsMustOutliveTheLaunch) {
  for (const Call& call : sample_calls()) {
    const Bytes before = call.last_output().bytes();
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      Invocation invocation(call);
      {
        const Invocation short_lived(call);
        invocation.handles[i] = short_lived.handles[i];
        require(invocation.plan());
      }
      EXPECT_THAT(invocation.launch(stream),
                  FailsWith(kInvalid, call.name, call.arguments[i].name, "destroyed"));
    }
    EXPECT_THAT(call.last_output(), HoldsBytes(before));
    EXPECT_THAT(queue(call, stream), Succeeds());
  }
}

TEST_F(Descriptors, OfAListsMembersMustToo) {
  Invocation invocation(foreach_copy_call({}, {counter}));
  const aclTensor* const member = one.describe();
  aclTensorList* const list = aclCreateTensorList(&member, 1);
  invocation.handles[0] = list;
  require(invocation.plan());
  require(aclDestroyTensor(member));
  EXPECT_THAT(invocation.launch(stream), FailsWith(kInvalid, "x[0]", "destroyed"));
  EXPECT_THAT(aclDestroyTensorList(list), FailsWith(kInvalid));
}

TEST_F(Descriptors, OfScalarsMustToo) {
  int32_t seven = 7;
  aclScalar* const value = aclCreateScalar(&seven, ACL_INT32);
  Call fill = zero_call(counter);
  fill.phase_one = [&](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
    return aclnnInplaceFillScalarGetWorkspaceSize(static_cast<aclTensor*>(handles[0]), value, size,
                                                  executor);
  };
  fill.phase_two = aclnnInplaceFillScalar;
  Invocation invocation(fill);
  invocation.plan_repeatable();
  require(invocation.launch(stream));
  require(aclDestroyScalar(value));
  EXPECT_THAT(invocation.launch(stream), FailsWith(kInvalid, "value", "destroyed"));
  require(aclrtSynchronizeStream(stream));
  EXPECT_EQ(value_of(counter), 7);
}

}  // namespace
}  // namespace openaclnn::test
