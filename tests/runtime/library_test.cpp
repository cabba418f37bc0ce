// Messages, logging, settings, and the rest of openaclnn.h.
#include <sched.h>

#include <thread>

#include "support/support.h"

namespace openaclnn::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;

void refuse_device(int32_t id) { EXPECT_NE(aclrtSetDevice(id), 0); }

void run_samples_and_one_refusal() {
  for (const Call& call : sample_calls()) require(run(call).status);
  EXPECT_THAT(zero(noise(ACL_UINT32, {1})), FailsWith(kInvalid, "selfRef"));
}

// Large enough for several threads to be worth starting.
int64_t threads_started_by_a_large_call() {
  std::thread([] {}).join();  // A sanitizer starts a thread of its own with the first.
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const int64_t before = running_threads();
  const Tensor self = tensor(Bytes(8 << 20));
  Invocation invocation(zero_call(self));
  require(invocation.plan());
  require(invocation.launch_and_wait());
  return running_threads() - before;
}

TEST(Messages, PileUpInOrderUntilTheyAreRead) {
  take_messages();
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  refuse_device(111);
  require(aclrtSynchronizeDevice());
  refuse_device(222);
  EXPECT_THAT(take_messages(),
              MatchesRegex("aclrtSetDevice: [^\n]*111[^\n]*\naclrtSetDevice: [^\n]*222[^\n]*\n?"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST(Messages, OfARepeatedInitCanBeReadButDoNotHeadTheNextError) {
  in_fresh_process({}, [] {
    require(aclInit(nullptr));
    EXPECT_THAT(aclInit(nullptr), FailsWith(ACL_ERROR_REPEAT_INITIALIZE, "aclInit"));
    EXPECT_NE(aclInit(nullptr), 0);
    refuse_device(111);
    refuse_device(222);
    EXPECT_THAT(take_messages(), MatchesRegex("aclrtSetDevice: [^\n]*111.*222[^\n]*"));
  });
}

TEST(Messages, OfAQuestionAboutTheContextDoNotHeadTheNextError) {
  in_fresh_process({"OPENACLNN_STRICT=1"}, [] {
    int32_t device = 0;
    aclrtContext context = nullptr;
    EXPECT_EQ(aclrtGetDevice(&device), kNoContext);
    refuse_device(111);
    EXPECT_THAT(take_messages(), MatchesRegex("aclrtSetDevice: [^\n]*"));
    EXPECT_EQ(aclrtGetCurrentContext(&context), kNoContext);
    refuse_device(111);
    EXPECT_THAT(take_messages(), MatchesRegex("aclrtSetDevice: [^\n]*"));
  });
}

TEST(Messages, FromBeforeALaunchCanBeReadButDoNotHeadTheNextError) {
  Invocation invocation(zero_call(tensor<float>({1})));
  invocation.plan_repeatable();
  refuse_device(111);
  require(invocation.launch());
  EXPECT_THAT(take_messages(), HasSubstr("111"));
  refuse_device(222);
  require(invocation.launch());
  refuse_device(333);
  EXPECT_THAT(take_messages(), MatchesRegex("aclrtSetDevice: [^\n]*333[^\n]*"));
}

TEST(Messages, StayValidUntilTheNextRead) {
  refuse_device(111);
  const char* const text = aclGetRecentErrMsg();
  const std::string copy = text;
  for (int i = 0; i < 500; ++i) refuse_device(222);
  EXPECT_EQ(text, copy);
  take_messages();
}

TEST(Messages, OnlyTheNewestFourKilobytesAreKept) {
  for (int32_t id = 10000; id <= 11000; ++id) refuse_device(id);
  const std::string text = take_messages();
  EXPECT_TRUE(3500 < text.size() && text.size() <= 4096) << text.size();
  EXPECT_TRUE(text.starts_with("aclrtSetDevice: ")) << text;
  EXPECT_THAT(text,
              AllOf(HasSubstr("10999"), HasSubstr("11000"), testing::Not(HasSubstr("10000"))));
}

TEST(Messages, OneThatIsTooLongIsCutButStillNamesItsFunction) {
  take_messages();
  EXPECT_NE(openaclnnSetInstructionSet(std::string(10000, 'x').c_str()), 0);
  const std::string text = take_messages();
  EXPECT_LE(text.size(), 4096U);
  EXPECT_TRUE(text.starts_with("openaclnnSetInstructionSet: "));
}

TEST(Messages, BelongToTheirThread) {
  take_messages();
  refuse_device(111);
  std::thread([] {
    EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
    refuse_device(222);
  }).join();
  EXPECT_THAT(take_messages(), AllOf(HasSubstr("111"), testing::Not(HasSubstr("222"))));
}

TEST(Logging, IsSilentUnlessAsked) {
  in_fresh_process({}, run_samples_and_one_refusal, "");
  in_fresh_process({"OPENACLNN_LOG=off"}, run_samples_and_one_refusal, "");
}

TEST(Logging, ErrorPrintsOneLineForEachRefusal) {
  in_fresh_process({"OPENACLNN_LOG=error"}, run_samples_and_one_refusal,
                   MatchesRegex("[^\n]*aclnnInplaceZeroGetWorkspaceSize[^\n]*selfRef[^\n]*\n"));
}

TEST(Logging, TracePrintsEveryCallAndTheRouteOfLaunches) {
  in_fresh_process({"OPENACLNN_LOG=trace"}, run_samples_and_one_refusal,
                   AllOf(HasSubstr("aclrtMalloc"), HasSubstr("aclCreateTensor"),
                         HasSubstr("aclnnStackGetWorkspaceSize"),
                         ContainsRegex("aclnnStack[^G][^\n]*cpu"), HasSubstr("UINT32")));
}

TEST(Logging, GoesToStandardError) {
  require(openaclnnSetLogLevel(OPENACLNN_LOG_ERROR));
  testing::internal::CaptureStderr();
  refuse_device(111);
  const std::string printed = testing::internal::GetCapturedStderr();
  require(openaclnnSetLogLevel(OPENACLNN_LOG_OFF));
  EXPECT_THAT(printed, HasSubstr("111"));
  EXPECT_THAT(take_messages(), HasSubstr("111"));
}

TEST(Logging, TheSetterOverridesTheVariable) {
  in_fresh_process({"OPENACLNN_LOG=error"}, [] {
    require(openaclnnSetLogLevel(OPENACLNN_LOG_OFF));
    run_samples_and_one_refusal();
  });
}

TEST(Settings, EmptyMeansUnset) {
  in_fresh_process({"OPENACLNN_BACKEND=", "OPENACLNN_FALLBACK=", "OPENACLNN_CHECK_INDICES=",
                    "OPENACLNN_THREADS=", "OPENACLNN_LOG=", "OPENACLNN_STRICT=", "OPENACLNN_SOC="},
                   [] {
                     EXPECT_THAT(aclInit(nullptr), Succeeds());
                     EXPECT_FALSE(openaclnnIsStrict());
                   });
}

TEST(Settings, EveryDocumentedValueIsUnderstood) {
  for (const char* variable :
       {"OPENACLNN_BACKEND=auto", "OPENACLNN_FALLBACK=allow", "OPENACLNN_FALLBACK=warn",
        "OPENACLNN_FALLBACK=error", "OPENACLNN_CHECK_INDICES=0", "OPENACLNN_CHECK_INDICES=1",
        "OPENACLNN_STRICT=0", "OPENACLNN_STRICT=1"}) {
    in_fresh_process({variable}, [] {
      EXPECT_THAT(aclInit(nullptr), Succeeds());
      require(aclrtSetDevice(0));
      run_samples_and_one_refusal();
    });
  }
}

TEST(Settings, AValueThatIsNotUnderstoodFailsInitAndPhaseOne) {
  const std::pair<const char*, const char*> settings[] = {
      {"BACKEND", "gpu"},        {"FALLBACK", "never"}, {"CHECK_INDICES", "2"},
      {"THREADS", "0"},          {"THREADS", "-1"},     {"THREADS", "2x"},
      {"THREADS", "4294967297"}, {"THREADS", "many"},   {"LOG", "verbose"},
      {"STRICT", "yes"},         {"SOC", "Ascend910"},  {"SOC", "Ascend910B5"},
      {"SOC", "Ascend950"},      {"SOC", "Ascend031"},  {"SOC", "Ascend035A"},
      {"SOC", "Ascend350_354f"}, {"SOC", "Ascend610"}};
  for (const auto& setting : settings) {
    const std::string name = std::string("OPENACLNN_") + setting.first;
    in_fresh_process({name + "=" + setting.second}, [&] {
      EXPECT_THAT(aclInit(nullptr), FailsWith(kBadArgument, name, setting.second));
      for (const Call& call : sample_calls())
        EXPECT_THAT(run(call), FailsWith(kInvalid, name, setting.second));
      uint64_t size = 0;
      aclOpExecutor* executor = nullptr;
      EXPECT_THAT(aclnnInplaceZeroGetWorkspaceSize(nullptr, nullptr, &executor),
                  FailsWith(kNull, "workspaceSize"));
      EXPECT_THAT(aclnnInplaceZeroGetWorkspaceSize(nullptr, &size, &executor),
                  FailsWith(kInvalid, name));
    });
  }
}

TEST(Settings, NpuWithoutADeviceFailsAndSaysWhereItLooked) {
  in_fresh_process({"OPENACLNN_BACKEND=npu", "ASCEND_HOME_PATH=/no/such/cann"}, [] {
    if (!on_cpu()) return;  // This machine has a device.
    EXPECT_THAT(aclInit(nullptr),
                FailsWith(kBadArgument, "OPENACLNN_BACKEND", "npu", "/no/such/cann"));
    EXPECT_THAT(plan(zero_call(borrowed(nullptr, ACL_FLOAT, {1}))),
                FailsWith(kInvalid, "OPENACLNN_BACKEND", "npu"));
  });
}

TEST(Settings, AreReadOnceAtTheFirstCall) {
  in_fresh_process({"OPENACLNN_THREADS=3"}, [] {
    require(aclrtSynchronizeDevice());
    setenv("OPENACLNN_THREADS", "5", 1);
    setenv("OPENACLNN_STRICT", "1", 1);
    EXPECT_THAT(aclInit(nullptr), Succeeds());
    EXPECT_EQ(openaclnnGetThreadCount(), 3U);
    EXPECT_FALSE(openaclnnIsStrict());
  });
}

TEST(Settings, TheCpuChecksIndicesWhateverTheySay) {
  in_fresh_process({"OPENACLNN_CHECK_INDICES=0"}, [] {
    EXPECT_THAT(openaclnnSetIndexCheck(false), Succeeds());
    EXPECT_THAT(put(tensor<float>({1}), tensor<int32_t>({1}), tensor<float>({1})),
                FailsWith(kInvalid, "index[0]"));
  });
}

TEST(Settings, SettersRefuseUnknownValues) {
  EXPECT_THAT(openaclnnSetLogLevel(static_cast<openaclnnLogLevel>(3)),
              FailsWith(kBadArgument, "level", "3"));
  EXPECT_THAT(openaclnnSetFallback(static_cast<openaclnnFallback>(3)),
              FailsWith(kBadArgument, "policy", "3"));
  for (const openaclnnFallback policy :
       {OPENACLNN_FALLBACK_ERROR, OPENACLNN_FALLBACK_WARN, OPENACLNN_FALLBACK_ALLOW}) {
    EXPECT_THAT(openaclnnSetFallback(policy), Succeeds());
  }
}

TEST(Threads, OneMeansThatNoneIsStarted) {
  in_fresh_process({"OPENACLNN_THREADS=1"},
                   [] { EXPECT_EQ(threads_started_by_a_large_call(), 0); });
  in_fresh_process({"OPENACLNN_THREADS=3"},
                   [] { EXPECT_EQ(threads_started_by_a_large_call(), 2); });
}

TEST(Threads, SmallCallsStartNone) {
  in_fresh_process({"OPENACLNN_THREADS=4"}, [] {
    const int64_t before = running_threads();
    run_samples_and_one_refusal();
    EXPECT_EQ(running_threads(), before);
  });
}

TEST(Threads, DefaultToTheCoresThatTheProcessMayUse) {
  in_fresh_process({}, [] {
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(static_cast<size_t>(sched_getcpu()), &one_core);
    ASSERT_EQ(sched_setaffinity(0, sizeof one_core, &one_core), 0);
    EXPECT_EQ(openaclnnGetThreadCount(), 1U);
  });
}

TEST(Threads, TheSetterTakesOneTo1024) {
  const ThreadCount count(1024);
  EXPECT_THAT(openaclnnSetThreadCount(0), FailsWith(kBadArgument, "count", "0"));
  EXPECT_THAT(openaclnnSetThreadCount(1025), FailsWith(kBadArgument, "count", "1025"));
  EXPECT_EQ(openaclnnGetThreadCount(), 1024U);
}

TEST(InstructionSets, TheBestIsInUseUntilAnotherIsChosen) {
  std::vector<std::string> names;
  on_every_instruction_set([&] { names.emplace_back(openaclnnGetInstructionSet()); });
  std::vector<std::string> expected;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512bw") && names.front() == "avx512")
    expected.emplace_back("avx512");
  if (__builtin_cpu_supports("avx2")) expected.emplace_back("avx2");
#elif defined(__aarch64__)
  expected.emplace_back("neon");
#endif
  expected.emplace_back("portable");
  EXPECT_EQ(names, expected);
  EXPECT_EQ(openaclnnGetInstructionSet(), expected.front());
  EXPECT_EQ(openaclnnGetSupportedInstructionSet(UINT32_MAX), nullptr);
}

TEST(InstructionSets, OnlySupportedOnesCanBeChosen) {
  const std::string before = openaclnnGetInstructionSet();
  const char* const foreign = before == "neon" ? "avx2" : "neon";
  EXPECT_THAT(openaclnnSetInstructionSet(foreign), FailsWith(kBadArgument, foreign, "portable"));
  EXPECT_THAT(openaclnnSetInstructionSet(""), FailsWith(kBadArgument, "name"));
  EXPECT_THAT(openaclnnSetInstructionSet(nullptr), FailsWith(kBadArgument, "name"));
  EXPECT_EQ(openaclnnGetInstructionSet(), before);
}

TEST(Library, HasTheVersionOfItsHeaders) {
  EXPECT_EQ(openaclnnGetVersion(), std::to_string(OPENACLNN_VERSION_MAJOR) + "." +
                                       std::to_string(OPENACLNN_VERSION_MINOR) + "." +
                                       std::to_string(OPENACLNN_VERSION_PATCH));
}

TEST(Library, NamesItsBackEndAndTheReason) {
  in_fresh_process({"OPENACLNN_BACKEND=cpu"}, [] {
    EXPECT_STREQ(openaclnnGetBackend(), "cpu");
    EXPECT_THAT(std::string(openaclnnGetBackendReason()), HasSubstr("OPENACLNN_BACKEND"));
  });
}

TEST(Library, TellsEachThreadHowItsLastLaunchRan) {
  require(zero(noise(ACL_FLOAT, {1})).status);
  std::thread([] {
    EXPECT_STREQ(openaclnnGetLastRoute(), "none");
    EXPECT_THAT(zero(noise(ACL_FLOAT, {1})), Succeeds());
    EXPECT_STREQ(openaclnnGetLastRoute(), "cpu");
    EXPECT_THAT(zero(borrowed(nullptr, ACL_FLOAT, {1})), FailsWith(kNull));
    EXPECT_STREQ(openaclnnGetLastRoute(), "none");
  }).join();
  EXPECT_STREQ(openaclnnGetLastRoute(), "cpu");
}

TEST(Library, NamesStatuses) {
  const std::pair<int32_t, const char*> names[] = {{0, "ACL_SUCCESS"},
                                                   {100000, "ACL_ERROR_INVALID_PARAM"},
                                                   {100002, "ACL_ERROR_REPEAT_INITIALIZE"},
                                                   {107000, "ACL_ERROR_RT_PARAM_INVALID"},
                                                   {107017, "ACL_ERROR_RT_INVALID_HANDLE"},
                                                   {161001, "ACLNN_ERR_PARAM_NULLPTR"},
                                                   {161002, "ACLNN_ERR_PARAM_INVALID"},
                                                   {207001, "ACL_ERROR_RT_MEMORY_ALLOCATION"},
                                                   {507015, "ACL_ERROR_RT_AICORE_EXCEPTION"},
                                                   {561000, "ACLNN_ERR_INNER"},
                                                   {561002, "ACLNN_ERR_INNER_TILING_ERROR"},
                                                   {561103, "ACLNN_ERR_INNER_NULLPTR"},
                                                   {1, "UNKNOWN"},
                                                   {-1, "UNKNOWN"},
                                                   {INT32_MAX, "UNKNOWN"}};
  for (const auto& [status, name] : names) EXPECT_STREQ(openaclnnGetStatusName(status), name);
}

}  // namespace
}  // namespace openaclnn::test
