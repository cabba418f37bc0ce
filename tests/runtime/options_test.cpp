// What frameworks set and ask as they start.
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <thread>

#include "support/support.h"

namespace openaclnn::test {
namespace {

constexpr int32_t kBadDevice = 107001;

aclError init_with(const std::string& json) {
  const std::string path = testing::TempDir() + "acl" + std::to_string(getpid()) + ".json";
  std::ofstream(path) << json;
  const aclError status = aclInit(path.c_str());
  std::remove(path.c_str());
  return status;
}

aclError ask_in_new_thread() {
  aclError status = -1;
  std::thread([&] { status = aclrtSynchronizeStream(nullptr); }).join();
  return status;
}

int32_t default_context_is_active() {
  int32_t active = -1;
  require(aclrtGetPrimaryCtxState(0, nullptr, &active));
  return active;
}

TEST(DefaultDevice, GivesEveryThreadAContextUntilTheEnd) {
  in_fresh_process({"OPENACLNN_STRICT=1"}, [] {
    for (const char* json :
         {R"({"dump":{"dump_scene":"lite_exception"}, "defaultDevice":{"default_device":"0"}})",
          "{\"a\": [\"\\\"{\"],\n \"defaultDevice\" :\n {\"b\": {},\n "
          "\"default_device\"\n:\"0\"}}"}) {
      require(init_with(json));
      EXPECT_EQ(ask_in_new_thread(), 0) << json;
      EXPECT_EQ(default_context_is_active(), 1);
      require(aclFinalize());
      EXPECT_EQ(ask_in_new_thread(), kNoContext);
      EXPECT_EQ(default_context_is_active(), 0);
    }
  });
}

TEST(DefaultDevice, IsNotTakenFromTheSameWordsElsewhere) {
  in_fresh_process({"OPENACLNN_STRICT=1"}, [] {
    for (const char* json : {"", "}}\"\\", R"({"default_device":"0"})",
                             R"({"dump":{"defaultDevice":{"default_device":"0"}}})",
                             R"({"a":"defaultDevice", "b":{"default_device":"0"}})",
                             R"({"defaultDevice":{}, "b":{"default_device":"0"}})"}) {
      require(init_with(json));
      EXPECT_EQ(ask_in_new_thread(), kNoContext) << json;
      require(aclFinalize());
    }
  });
}

TEST(DefaultDevice, MustExist) {
  in_fresh_process({"OPENACLNN_STRICT=1"}, [] {
    EXPECT_THAT(init_with(R"({"defaultDevice":{"default_device":"3"}})"),
                FailsWith(kBadDevice, "default_device", "3"));
    EXPECT_THAT(aclInit(nullptr), Succeeds());
  });
}

TEST(SocName, IsReportedWithoutTheLimitsOfItsProfile) {
  in_fresh_process({"OPENACLNN_SOC_NAME=Ascend310B1"}, [] {
    EXPECT_STREQ(aclrtGetSocName(), "Ascend310B1");
    EXPECT_THAT(zero(noise(ACL_BF16, {2})), Succeeds());
  });
  in_fresh_process({"OPENACLNN_SOC_NAME=Ascend910B2", "OPENACLNN_SOC=Ascend310B1"}, [] {
    EXPECT_STREQ(aclrtGetSocName(), "Ascend310B1");
    EXPECT_THAT(zero(noise(ACL_BF16, {2})), FailsWith(kInvalid));
  });
  in_fresh_process({"OPENACLNN_SOC_NAME=Z80"}, [] {
    EXPECT_THAT(aclInit(nullptr), FailsWith(kBadArgument, "OPENACLNN_SOC_NAME", "Z80"));
  });
}

TEST(Options, AreKeptApartAndReadBack) {
  const auto value_of = [](aclSysParamOpt option) {
    int64_t value = -1;
    require(aclrtGetSysParamOpt(option, &value));
    return value;
  };
  EXPECT_EQ(value_of(ACL_OPT_DETERMINISTIC), 0);
  require(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 2));
  require(aclrtCtxSetSysParamOpt(ACL_OPT_STRONG_CONSISTENCY, 1));
  EXPECT_EQ(value_of(ACL_OPT_DETERMINISTIC), 2);
  EXPECT_EQ(value_of(ACL_OPT_STRONG_CONSISTENCY), 0);
  require(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 0));
}

TEST(Options, AreChecked) {
  const auto unknown = static_cast<aclSysParamOpt>(3);
  int64_t value = 0;
  for (const auto set : {aclrtSetSysParamOpt, aclrtCtxSetSysParamOpt}) {
    EXPECT_THAT(set(unknown, 0), FailsWith(kBadArgument, "opt is 3"));
    EXPECT_THAT(set(ACL_OPT_DETERMINISTIC, -1), FailsWith(kBadArgument, "value"));
  }
  EXPECT_THAT(aclrtGetSysParamOpt(unknown, &value), FailsWith(kBadArgument, "opt is 3"));
  EXPECT_THAT(aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, nullptr), FailsWith(kBadArgument));
  EXPECT_THAT(aclrtSetOpExecuteTimeOut(547), Succeeds());
  EXPECT_THAT(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_INFNAN), Succeeds());
  EXPECT_THAT(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_SATURATION),
              FailsWith(ACL_ERROR_FEATURE_UNSUPPORTED, "mode"));
}

TEST(Device, IsActiveAndHasNoPeer) {
  int32_t answer = -1;
  EXPECT_EQ(default_context_is_active(), 1);
  EXPECT_THAT(aclrtGetPrimaryCtxState(1, nullptr, &answer), FailsWith(kBadDevice));
  EXPECT_THAT(aclrtDeviceCanAccessPeer(&answer, 0, 1), FailsWith(kBadDevice));
  EXPECT_THAT(aclrtDeviceCanAccessPeer(&answer, 0, 0), Succeeds());
  EXPECT_EQ(answer, 0);
  EXPECT_THAT(aclrtDeviceEnablePeerAccess(1, 0), FailsWith(kBadDevice, "peerDeviceId"));
}

TEST(OtherForms, OfEventsAndStreamsActLikeThePlainOnes) {
  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
  require(aclrtCreateStream(&stream));
  EXPECT_THAT(aclrtCreateEventExWithFlag(&event, 0), FailsWith(kRefused, "flag"));
  require(aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE));
  EXPECT_THAT(aclrtRecordEvent(event, stream), Succeeds());
  EXPECT_THAT(aclrtDestroyEvent(event), Succeeds());
  EXPECT_THAT(aclrtDestroyStreamForce(stream), Succeeds());
  EXPECT_THAT(aclrtDestroyStreamForce(stream), FailsWith(kDeadHandle));
}

}  // namespace
}  // namespace openaclnn::test
