// The operator suite runs on whichever back end and in whichever mode the environment selects.
#include <gtest/gtest.h>

#include "acl/acl.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

class Device : public testing::Environment {
  void SetUp() override {
    require(aclInit(nullptr));
    require(aclrtSetDevice(0));
  }

  void TearDown() override {
    expect_success(aclrtResetDevice(0));
    expect_success(aclFinalize());
  }
};

// The other tests would also pass if every call fell back. scripts/test-device enables this.
TEST(DISABLED_OnADevice, EachOperatorWithAPageRunsThere) {
  for (const Call& call : sample_calls()) {
    EXPECT_THAT(run(call), Succeeds());
    EXPECT_STREQ(openaclnnGetLastRoute(), "forward") << call.name << " ran on the host";
  }
}

}  // namespace
}  // namespace openaclnn::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new openaclnn::test::Device);
  return RUN_ALL_TESTS();
}
