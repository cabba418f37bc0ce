// What is a finding, and what goes into the report.
#include "strict/fixture.h"
#include "support/physical_memory.h"

namespace openaclnn::test {
namespace {

void race_thrice() {
  for (int round = 0; round < 3; ++round) {
    Session session;
    require(session.queue(zero_call(session.counter), session.stream));
    session.decrement(session.counter, session.other_stream);
  }
  EXPECT_EQ(openaclnnGetFindingCount(), 3U);
}

// Leaves one of everything.
void leak_everything() {
  void* made = nullptr;
  require(aclrtSetDevice(0));
  require(aclrtMalloc(&made, 100, ACL_MEM_MALLOC_HUGE_FIRST));
  require(aclrtMallocHost(&made, 100));
  require(aclrtReserveMemAddress(&made, 100, 0, nullptr, 0));
  require(aclrtMallocPhysical(&made, 100, &kDeviceMemory, 0));
  require(aclrtCreateStream(&made));
  require(aclrtCreateEvent(&made));
  int64_t integer = 0;
  const float number = 0;
  const bool flag = false;
  aclCreateTensorList(nullptr, 0);
  const aclScalar* const scalar = aclCreateScalar(&integer, ACL_INT64);
  aclCreateScalarList(&scalar, 1);
  aclCreateIntArray(&integer, 1);
  aclCreateFloatArray(&number, 1);
  aclCreateBoolArray(&flag, 1);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  require(aclnnInplaceZeroGetWorkspaceSize(borrowed(nullptr, ACL_FLOAT, {2, 3}).describe(), &size,
                                           &executor));
}

void leave_a_bad_put() { (new Session)->queue_bad_put(nullptr); }

TEST(Finding, IsCountedEachTimeAndReportedOnceWhateverBecomesOfItsStatus) {
  expect_report({}, race_thrice, {"aclnnForeachSubScalar: a race"});
}

TEST(Finding, IsNotPrintedUnasked) {
  in_strict_process({"OPENACLNN_LEAKS=1"}, [] {
    race_thrice();
    leak_everything();
    leave_a_bad_put();
  });
}

TEST(Finding, NeedsStrictMode) {
  in_fresh_process({"OPENACLNN_REPORT=/dev/stderr", "OPENACLNN_SOC=Ascend910B2"}, [] {
    EXPECT_THAT(aclrtSetDevice(1), FailsWith(107001));
    EXPECT_THAT(zero(noise(ACL_FLOAT, {2}).view({2}, {-1}, 1)), Succeeds());
    EXPECT_EQ(openaclnnGetFindingCount(), 0U);
  });
}

TEST(Finding, IsMadeOfATimeoutOnlyIfTheRecordNeverComes) {
  const auto time_out = [](Session& session) {
    aclrtEvent event = session.new_event();
    require(aclrtStreamWaitEvent(session.stream, event));
    EXPECT_THAT(aclrtSynchronizeStreamWithTimeout(session.stream, 1),
                FailsWith(kEndlessWait, "has not ended"));
    return event;
  };
  const auto record_late = [&] {
    Session session;
    require(aclrtRecordEvent(time_out(session), session.other_stream));
  };
  expect_report({}, record_late, {});
  expect_report({}, [&] { time_out(*new Session); }, {"can never end"});
}

TEST(Finding, IsMadeOfASettingThatIsNotUnderstood) {
  const auto start = [] { EXPECT_THAT(aclInit(nullptr), FailsWith(kBadArgument)); };
  expect_report({"OPENACLNN_SOC=Z80"}, start, {"aclInit: OPENACLNN_SOC is \"Z80\""});
}

TEST(Finding, IsNotMadeOfAProbe) {
  const auto probe = [] {
    int32_t device = 0;
    void* made = nullptr;
    require(aclInit(nullptr));
    EXPECT_THAT(aclInit(nullptr), FailsWith(ACL_ERROR_REPEAT_INITIALIZE));
    EXPECT_THAT(aclrtGetDevice(&device), FailsWith(kNoContext));
    EXPECT_THAT(aclrtGetCurrentContext(&made), FailsWith(kNoContext));
    require(aclrtSetDevice(0));
    EXPECT_THAT(aclrtMalloc(&made, size_t{1} << 50, ACL_MEM_MALLOC_HUGE_FIRST),
                FailsWith(kNoDeviceMemory));
    require(aclFinalize());
    EXPECT_THAT(aclFinalize(), FailsWith(ACL_ERROR_REPEAT_FINALIZE));
    EXPECT_EQ(openaclnnGetFindingCount(), 0U);
    EXPECT_THAT(aclrtGetDevice(nullptr), FailsWith(kBadArgument));
  };
  expect_report({}, probe, {"aclrtGetDevice: deviceId is NULL"});
}

TEST(Finding, OfQueuedWorkNamesTheCallThatQueuedIt) {
  const auto wait_for_a_bad_put = [] {
    leave_a_bad_put();
    EXPECT_THAT(aclrtSynchronizeDevice(), FailsWith(kInvalid));
  };
  expect_report({}, wait_for_a_bad_put, {"aclrtSynchronizeDevice: the queued aclnnInplacePut"});
}

TEST(Finding, TellsAProgramThatPollsOfACycleOfWaits) {
  const auto poll_a_cycle = [] {
    Session session;
    aclrtStreamStatus state{};
    aclrtEventRecordedStatus recorded{};
    aclrtEvent event = session.new_event();
    require(aclrtStreamWaitEvent(session.stream, event));
    require(aclrtStreamQuery(session.stream, &state));
    EXPECT_EQ(openaclnnGetFindingCount(), 0U);
    require(aclrtRecordEvent(event, session.stream));
    require(aclrtStreamQuery(session.stream, &state));
    require(aclrtQueryEventStatus(event, &recorded));
    EXPECT_EQ(state, ACL_STREAM_STATUS_NOT_READY);
    EXPECT_THAT(aclrtSynchronizeStream(session.stream), FailsWith(kEndlessWait));
  };
  expect_report({}, poll_a_cycle,
                {"aclrtStreamQuery: the wait of stream 1", "aclrtQueryEventStatus: the wait of",
                 "can never end"});
}

TEST(AtExit, AFailureThatNobodyWaitedForIsAFinding) {
  expect_report({}, leave_a_bad_put, {"at exit: the queued aclnnInplacePut"});
  const auto leave_an_endless_wait = [] {
    Session& session = *new Session;
    require(aclrtStreamWaitEvent(session.stream, session.new_event()));
  };
  expect_report({}, leave_an_endless_wait, {"can never end"});
}

TEST(AtExit, SoundWorkThatNobodyWaitedForIsNone) {
  const auto leave_work = [] {
    Session& session = *new Session;
    require(session.decrement(session.counter, session.stream));
  };
  expect_report({}, leave_work, {});
}

TEST(AtExit, LeaksOfEveryKindAreFindingsOnRequest) {
  const std::vector<std::string> leaks = {"device memory: 1, of 100 bytes",
                                          "aclrtFreeHost",
                                          "aclrtReleaseMemAddress",
                                          "aclrtFreePhysical",
                                          "aclDestroyTensor; one is FLOAT",
                                          "aclDestroyTensorList",
                                          "aclDestroyScalar",
                                          "aclDestroyScalarList",
                                          "aclDestroyIntArray",
                                          "aclDestroyFloatArray",
                                          "aclDestroyBoolArray",
                                          "aclDestroyAclOpExecutor",
                                          "aclrtDestroyStream",
                                          "aclrtDestroyEvent"};
  const auto leak_and_reset = [] {
    leak_everything();
    require(aclrtResetDevice(0));
  };
  expect_report({"OPENACLNN_LEAKS=1"}, leak_everything, leaks);
  expect_report({"OPENACLNN_LEAKS=1"}, leak_and_reset, leaks);
  expect_report({}, leak_everything, {});
}

TEST(AtExit, WhatWasReleasedIsNoLeak) {
  const auto tidy_program = [] {
    // Its destructor runs after main has returned.
    static Session session;
    session.new_pinned();
    for (const Call& call : sample_calls()) require(session.queue(call, session.stream));
  };
  expect_report({"OPENACLNN_LEAKS=1"}, tidy_program, {});
}

}  // namespace
}  // namespace openaclnn::test
