// Initialisation, the device, contexts, streams and events, on eager streams.
#include <thread>

#include "support/support.h"

namespace openaclnn::test {
namespace {

constexpr int32_t kBadDevice = 107001;
constexpr int32_t kRepeatInitialize = 100002;
constexpr int32_t kRepeatFinalize = 100037;
constexpr int32_t kNotSet = 507007;

aclrtContext current_context() {
  aclrtContext context = nullptr;
  require(aclrtGetCurrentContext(&context));
  return context;
}

aclrtEventRecordedStatus status_of(aclrtEvent event) {
  auto status = ACL_EVENT_RECORDED_STATUS_FORCE_INT32;
  require(aclrtQueryEventStatus(event, &status));
  return status;
}

TEST(Init, CountsUsersAndFinalizeDropsThemAll) {
  in_fresh_process({}, [] {
    EXPECT_THAT(aclInit(nullptr), Succeeds());
    EXPECT_THAT(aclInit(""), FailsWith(kRepeatInitialize, "aclInit"));
    EXPECT_THAT(aclFinalize(), Succeeds());
    EXPECT_THAT(aclFinalize(), FailsWith(kRepeatFinalize, "aclFinalize"));
    EXPECT_THAT(aclInit(""), Succeeds());
    EXPECT_THAT(aclFinalize(), Succeeds());
  });
}

TEST(Init, FinalizeReferenceDropsOneUser) {
  in_fresh_process({}, [] {
    uint64_t left = 99;
    EXPECT_THAT(aclFinalizeReference(&left), FailsWith(kRepeatFinalize));
    require(aclInit(nullptr));
    EXPECT_THAT(aclInit(nullptr), FailsWith(kRepeatInitialize));
    EXPECT_THAT(aclFinalizeReference(&left), Succeeds());
    EXPECT_EQ(left, 1U);
    EXPECT_THAT(aclFinalizeReference(nullptr), Succeeds());
    EXPECT_THAT(aclFinalizeReference(&left), FailsWith(kRepeatFinalize));
    EXPECT_THAT(aclFinalize(), FailsWith(kRepeatFinalize));
  });
}

TEST(Init, AFirstFinalizeNeedsNoInit) {
  in_fresh_process({}, [] {
    EXPECT_THAT(aclFinalize(), Succeeds());
    EXPECT_THAT(aclFinalize(), FailsWith(kRepeatFinalize));
  });
}

TEST(Init, TheConfigFileMustExistButIsNotRead) {
  in_fresh_process({}, [] {
    EXPECT_THAT(aclInit("no/such/acl.json"), FailsWith(100003, "no/such/acl.json"));
    EXPECT_THAT(aclInit("/proc/self/exe"), Succeeds());
    require(aclFinalize());
    EXPECT_THAT(aclInit(nullptr), Succeeds());
  });
}

TEST(Init, IsOptionalForOperators) {
  in_fresh_process({}, [] {
    EXPECT_THAT(zero(noise(ACL_FLOAT, {2})), Succeeds());
    EXPECT_THAT(aclnnInit("no/such/file.json"), Succeeds());
    EXPECT_THAT(aclnnInit(nullptr), Succeeds());
    EXPECT_THAT(aclnnFinalize(), Succeeds());
    require(aclFinalize());
    EXPECT_THAT(zero(noise(ACL_FLOAT, {2})), Succeeds());
  });
}

TEST(Device, ThereIsOneAndTheProgramRunsOnItsHost) {
  uint32_t count = 0;
  int32_t device = -1;
  aclrtRunMode mode = ACL_DEVICE;
  EXPECT_THAT(aclrtGetDeviceCount(&count), Succeeds());
  EXPECT_THAT(aclrtGetDevice(&device), Succeeds());
  EXPECT_THAT(aclrtGetRunMode(&mode), Succeeds());
  EXPECT_EQ((Dims{count, device, mode}), (Dims{1, 0, 1}));
  EXPECT_STREQ(aclrtGetSocName(), "CPU");
  EXPECT_THAT(aclrtSynchronizeDevice(), Succeeds());
}

TEST(Device, ReportsTheVersionOfTheRuntimeApi) {
  int32_t version[3] = {-1, -1, -1};
  EXPECT_THAT(aclrtGetVersion(version, version + 1, nullptr),
              FailsWith(kBadArgument, "patchVersion"));
  EXPECT_THAT(aclrtGetVersion(version, nullptr, version + 2),
              FailsWith(kBadArgument, "minorVersion"));
  EXPECT_THAT(aclrtGetVersion(nullptr, version + 1, version + 2),
              FailsWith(kBadArgument, "majorVersion"));
  EXPECT_EQ(Dims(version, version + 3), Dims(3, -1));
  EXPECT_THAT(aclrtGetVersion(version, version + 1, version + 2), Succeeds());
  EXPECT_EQ(Dims(version, version + 3), (Dims{1, 17, 0}));
}

TEST(Device, RefusesNullResults) {
  EXPECT_THAT(aclrtGetDeviceCount(nullptr),
              FailsWith(kBadArgument, "aclrtGetDeviceCount", "count"));
  EXPECT_THAT(aclrtGetDevice(nullptr), FailsWith(kBadArgument, "aclrtGetDevice", "deviceId"));
  EXPECT_THAT(aclrtGetRunMode(nullptr), FailsWith(kBadArgument, "aclrtGetRunMode", "runMode"));
}

TEST(Device, RefusesAnyOtherNumber) {
  aclrtContext context = nullptr;
  for (const int32_t device : {1, -1, INT32_MAX}) {
    const StatusMatcher is_refused = FailsWith(kBadDevice, "deviceId", std::to_string(device));
    EXPECT_THAT(aclrtSetDevice(device), is_refused);
    EXPECT_THAT(aclrtResetDevice(device), is_refused);
    EXPECT_THAT(aclrtResetDeviceForce(device), is_refused);
    EXPECT_THAT(aclrtCreateContext(&context, device), is_refused);
  }
  EXPECT_EQ(context, nullptr);
}

TEST(Device, OnceSetByAnyThreadItCanBeResetAnyNumberOfTimes) {
  require(aclrtResetDeviceForce(0));
  EXPECT_THAT(aclrtResetDevice(0), FailsWith(kNotSet, "aclrtResetDevice"));
  std::thread([] { EXPECT_THAT(aclrtSetDevice(0), Succeeds()); }).join();
  for (int i = 0; i < 3; ++i) EXPECT_THAT(aclrtResetDevice(0), Succeeds());
}

TEST(Device, AForcedResetIgnoresTheCount) {
  require(aclrtSetDevice(0));
  require(aclrtSetDevice(0));
  EXPECT_THAT(aclrtResetDeviceForce(0), Succeeds());
  EXPECT_THAT(aclrtResetDevice(0), FailsWith(kNotSet));
  EXPECT_THAT(aclrtResetDeviceForce(0), Succeeds());
}

TEST(Device, AResetLeavesStreamsAndMemoryAlive) {
  require(aclrtSetDevice(0));
  aclrtStream stream = nullptr;
  require(aclrtCreateStream(&stream));
  const Tensor self = tensor<float>({1, 2});
  require(aclrtResetDevice(0));
  EXPECT_THAT(run(zero_call(self.slice(0, 1)), stream), Succeeds());
  EXPECT_THAT(self, Holds({0, 2}));
  EXPECT_THAT(aclrtDestroyStream(stream), Succeeds());
}

TEST(Context, IsCurrentOnlyForTheThreadThatMadeOrSetIt) {
  aclrtContext standard = current_context();
  EXPECT_NE(standard, nullptr);
  aclrtContext own = nullptr;
  EXPECT_THAT(aclrtCreateContext(&own, 0), Succeeds());
  EXPECT_NE(own, standard);
  EXPECT_EQ(current_context(), own);
  std::thread([&] {
    EXPECT_EQ(current_context(), standard);
    EXPECT_THAT(aclrtSetCurrentContext(own), Succeeds());
    EXPECT_EQ(current_context(), own);
  }).join();
  require(aclrtSetDevice(0));
  EXPECT_EQ(current_context(), standard);
  require(aclrtResetDevice(0));
  require(aclrtSetCurrentContext(own));
  EXPECT_THAT(aclrtDestroyContext(own), Succeeds());
  EXPECT_EQ(current_context(), standard);
}

TEST(Context, TheDefaultOneCannotBeDestroyed) {
  EXPECT_THAT(aclrtDestroyContext(current_context()), FailsWith(kNoContext, "default"));
  EXPECT_THAT(aclrtSetCurrentContext(current_context()), Succeeds());
}

TEST(Context, RefusesNullDeadAndForeignHandles) {
  EXPECT_THAT(aclrtCreateContext(nullptr, 0), FailsWith(kBadArgument, "context"));
  EXPECT_THAT(aclrtGetCurrentContext(nullptr), FailsWith(kBadArgument, "context"));
  EXPECT_THAT(aclrtSetCurrentContext(nullptr), FailsWith(kBadArgument, "context"));
  EXPECT_THAT(aclrtDestroyContext(nullptr), FailsWith(kBadArgument, "context"));
  aclrtContext dead = nullptr;
  require(aclrtCreateContext(&dead, 0));
  require(aclrtDestroyContext(dead));
  for (void* handle : {dead, static_cast<void*>(&dead)}) {
    EXPECT_THAT(aclrtSetCurrentContext(handle), FailsWith(kRefused, "context"));
    EXPECT_THAT(aclrtDestroyContext(handle), FailsWith(kRefused, "context"));
  }
}

class StreamAndEvent : public testing::Test {
 protected:
  void SetUp() override {
    require(aclrtCreateStream(&stream));
    require(aclrtCreateEvent(&event));
  }

  void TearDown() override {
    EXPECT_THAT(aclrtDestroyEvent(event), Succeeds());
    EXPECT_THAT(aclrtDestroyStream(stream), Succeeds());
  }

  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
};

using Stream = StreamAndEvent;
using Event = StreamAndEvent;

TEST_F(Stream, ALaunchHasRunWhenItReturns) {
  const Tensor self = tensor<float>({1});
  Invocation invocation(zero_call(self));
  require(invocation.plan());
  EXPECT_THAT(invocation.launch(stream), Succeeds());
  EXPECT_THAT(self, Holds({0}));
}

TEST_F(Stream, ALaunchReturnsItsOwnFailure) {
  Invocation invocation(put_call(tensor<float>({1}), tensor<int32_t>({1}), tensor<float>({1})));
  require(invocation.plan());
  EXPECT_THAT(invocation.launch(stream), FailsWith(kInvalid, "index[0]"));
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
}

TEST_F(Stream, IsAlwaysIdle) {
  for (aclrtStream asked : {stream, aclrtStream{}}) {
    aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
    EXPECT_THAT(aclrtStreamQuery(asked, &status), Succeeds());
    EXPECT_EQ(status, ACL_STREAM_STATUS_COMPLETE);
    EXPECT_THAT(aclrtSynchronizeStreamWithTimeout(asked, -1), Succeeds());
    EXPECT_THAT(aclrtSynchronizeStreamWithTimeout(asked, 1), Succeeds());
  }
}

TEST_F(Stream, ServesAnyThreadAndContext) {
  std::thread([&] {
    aclrtContext other = nullptr;
    require(aclrtCreateContext(&other, 0));
    EXPECT_THAT(run(sample_calls()[0], stream), Succeeds());
    EXPECT_THAT(aclrtRecordEvent(event, stream), Succeeds());
    EXPECT_THAT(aclrtStreamWaitEvent(stream, event), Succeeds());
    require(aclrtDestroyContext(other));
  }).join();
}

TEST_F(Stream, RefusesATimeoutOfZeroOrBelowMinusOne) {
  EXPECT_THAT(aclrtSynchronizeStreamWithTimeout(stream, 0), FailsWith(kRefused, "timeout", "0"));
  EXPECT_THAT(aclrtSynchronizeStreamWithTimeout(stream, -2), FailsWith(kRefused, "timeout", "-2"));
}

TEST_F(Stream, TakesAnyPriorityAndDropsUnknownFlags) {
  aclrtStream made = nullptr;
  for (const uint32_t flag : {0U, 0x1fU, 0x20U, 0x20U | 0x8000U, 0x80000000U}) {
    EXPECT_THAT(aclrtCreateStreamWithConfig(&made, UINT32_MAX, flag), Succeeds()) << flag;
    EXPECT_THAT(aclrtDestroyStream(made), Succeeds());
  }
  EXPECT_THAT(
      aclrtCreateStreamWithConfig(&made, 0, ACL_STREAM_DEVICE_USE_ONLY | ACL_STREAM_FAST_SYNC),
      FailsWith(kRefused, "flag"));
}

TEST_F(Stream, RefusesNulls) {
  EXPECT_THAT(aclrtCreateStream(nullptr), FailsWith(kBadArgument, "aclrtCreateStream", "stream"));
  EXPECT_THAT(aclrtCreateStreamWithConfig(nullptr, 0, 0), FailsWith(kBadArgument, "stream"));
  EXPECT_THAT(aclrtDestroyStream(nullptr), FailsWith(kBadArgument, "stream"));
  EXPECT_THAT(aclrtStreamQuery(stream, nullptr), FailsWith(kBadArgument, "status"));
}

TEST_F(Stream, RefusesDeadMistakenAndForeignHandles) {
  aclrtStream dead = nullptr;
  require(aclrtCreateStream(&dead));
  require(aclrtDestroyStream(dead));
  require(aclrtRecordEvent(event, stream));
  const Tensor data = tensor<uint8_t>({1, 2});
  const StatusMatcher is_refused = FailsWith(kDeadHandle, "stream");
  for (void* handle : {dead, event, current_context(), static_cast<void*>(&dead)}) {
    aclrtStreamStatus status{};
    EXPECT_THAT(aclrtDestroyStream(handle), is_refused);
    EXPECT_THAT(aclrtSynchronizeStream(handle), is_refused);
    EXPECT_THAT(aclrtSynchronizeStreamWithTimeout(handle, -1), is_refused);
    EXPECT_THAT(aclrtStreamQuery(handle, &status), is_refused);
    EXPECT_THAT(aclrtStreamWaitEvent(handle, event), is_refused);
    EXPECT_THAT(aclrtRecordEvent(event, handle), is_refused);
    EXPECT_THAT(aclrtResetEvent(event, handle), is_refused);
    EXPECT_THAT(aclrtMemsetAsync(data.data, 2, 0, 2, handle), is_refused);
    EXPECT_THAT(
        aclrtMemcpyAsync(data.data, 1, data.at_byte(1), 1, ACL_MEMCPY_DEVICE_TO_DEVICE, handle),
        is_refused);
  }
  EXPECT_THAT(data, Holds({1, 2}));
}

TEST_F(Event, IsReadyFromItsRecordToItsReset) {
  EXPECT_EQ(status_of(event), ACL_EVENT_RECORDED_STATUS_NOT_READY);
  EXPECT_THAT(aclrtSynchronizeEvent(event), Succeeds());
  EXPECT_THAT(aclrtRecordEvent(event, nullptr), Succeeds());
  EXPECT_EQ(status_of(event), ACL_EVENT_RECORDED_STATUS_COMPLETE);
  EXPECT_THAT(aclrtSynchronizeEvent(event), Succeeds());
  EXPECT_THAT(aclrtResetEvent(event, stream), Succeeds());
  EXPECT_EQ(status_of(event), ACL_EVENT_RECORDED_STATUS_NOT_READY);
}

TEST_F(Event, APlainOneMustBeRecordedBeforeAStreamWaitsForIt) {
  EXPECT_THAT(aclrtStreamWaitEvent(stream, event), FailsWith(kRefused, "event", "recorded"));
  require(aclrtRecordEvent(event, nullptr));
  EXPECT_THAT(aclrtStreamWaitEvent(stream, event), Succeeds());
}

TEST_F(Event, OnlySomeFlagsAllowWaitsAndResets) {
  for (const uint32_t flag : {0x01U, 0x09U, 0x20U, 0x02U, 0x08U, 0x10U}) {
    SCOPED_TRACE(flag);
    aclrtEvent made = nullptr;
    EXPECT_THAT(aclrtCreateEventWithFlag(&made, flag), Succeeds());
    const bool waitable = (flag & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) != 0;
    const StatusMatcher is_right = waitable ? Succeeds() : FailsWith(kNotSupported, "event");
    EXPECT_THAT(aclrtStreamWaitEvent(stream, made), is_right);
    EXPECT_THAT(aclrtRecordEvent(made, stream), Succeeds());
    EXPECT_THAT(aclrtResetEvent(made, stream), is_right);
    require(aclrtDestroyEvent(made));
  }
}

TEST_F(Event, RefusesBadFlags) {
  aclrtEvent made = nullptr;
  for (const uint32_t flag : {0U, 0x40U, 0x11U, 0x28U, 0x30U, UINT32_MAX}) {
    EXPECT_THAT(aclrtCreateEventWithFlag(&made, flag), FailsWith(kRefused, "flag")) << flag;
  }
  EXPECT_EQ(made, nullptr);
}

TEST_F(Event, MeasuresMillisecondsBetweenRecords) {
  aclrtEvent later = nullptr;
  require(aclrtCreateEvent(&later));
  const auto start = std::chrono::steady_clock::now();
  require(aclrtRecordEvent(event, stream));
  float forward = 0;
  float backward = 0;
  EXPECT_THAT(aclrtEventElapsedTime(&forward, event, later), FailsWith(507000, "endEvent"));
  EXPECT_THAT(aclrtEventElapsedTime(&forward, later, event), FailsWith(507000, "startEvent"));
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  require(aclrtRecordEvent(later, stream));
  const std::chrono::duration<float, std::milli> around = std::chrono::steady_clock::now() - start;
  EXPECT_THAT(aclrtEventElapsedTime(&forward, event, later), Succeeds());
  EXPECT_THAT(aclrtEventElapsedTime(&backward, later, event), Succeeds());
  EXPECT_GE(forward, 5.0F);
  EXPECT_LE(forward, around.count());
  EXPECT_EQ(backward, -forward);
  require(aclrtDestroyEvent(later));
}

TEST_F(Event, RefusesNullResults) {
  EXPECT_THAT(aclrtCreateEvent(nullptr), FailsWith(kBadArgument, "event"));
  EXPECT_THAT(aclrtCreateEventWithFlag(nullptr, ACL_EVENT_SYNC), FailsWith(kBadArgument, "event"));
  EXPECT_THAT(aclrtQueryEventStatus(event, nullptr), FailsWith(kBadArgument, "status"));
  EXPECT_THAT(aclrtEventElapsedTime(nullptr, event, event), FailsWith(kBadArgument, "ms"));
}

TEST_F(Event, RefusesNullDeadMistakenAndForeignHandles) {
  aclrtEvent dead = nullptr;
  require(aclrtCreateEvent(&dead));
  require(aclrtDestroyEvent(dead));
  require(aclrtRecordEvent(event, stream));
  for (void* handle : {aclrtEvent{}, dead, stream, static_cast<void*>(&dead)}) {
    const int32_t code = handle == nullptr ? kBadArgument : kDeadHandle;
    aclrtEventRecordedStatus status{};
    float ms = 0;
    EXPECT_THAT(aclrtDestroyEvent(handle), FailsWith(code, "event"));
    EXPECT_THAT(aclrtRecordEvent(handle, stream), FailsWith(code, "event"));
    EXPECT_THAT(aclrtResetEvent(handle, stream), FailsWith(code, "event"));
    EXPECT_THAT(aclrtStreamWaitEvent(stream, handle), FailsWith(code, "event"));
    EXPECT_THAT(aclrtSynchronizeEvent(handle), FailsWith(code, "event"));
    EXPECT_THAT(aclrtQueryEventStatus(handle, &status), FailsWith(code, "event"));
    EXPECT_THAT(aclrtEventElapsedTime(&ms, handle, event), FailsWith(code, "startEvent"));
    EXPECT_THAT(aclrtEventElapsedTime(&ms, event, handle), FailsWith(code, "endEvent"));
  }
}

}  // namespace
}  // namespace openaclnn::test
