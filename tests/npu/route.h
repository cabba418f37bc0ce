// Assertions on the way that a call took.
#pragma once

#include "standin/control.h"
#include "support/support.h"

namespace openaclnn::test {

// Runs a valid call and names its route, after checking that against what the device saw.
inline std::string route_of(const Call& call) {
  const int64_t before = standin::activity().launches;
  EXPECT_THAT(run(call), Succeeds()) << call;
  const int64_t launches = standin::activity().launches - before;
  std::string route = openaclnnGetLastRoute();
  EXPECT_EQ(route, launches == 0 ? "fallback" : launches == 1 ? "forward" : "split") << call;
  return route;
}

// `count` tensors of one element each, side by side in `whole`.
inline Tensors elements_of(const Tensor& whole, int64_t count) {
  Tensors elements;
  for (int64_t i = 0; i < count; ++i) elements.push_back(whole.slice(i, 1));
  return elements;
}

// Undoes whatever a test does to the settings and to the stand-in, and expects no leak.
class NpuTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_STREQ(openaclnnGetBackend(), "npu") << openaclnnGetBackendReason();
  }

  void TearDown() override {
    standin::stop_failing();
    standin::lack_dtype(ACL_DT_UNDEFINED);
    standin::pad_workspace(0);
    standin::lose_kernels(false);
    standin::accept_unknown_operators(false);
    expect_success(openaclnnSetFallback(OPENACLNN_FALLBACK_ALLOW));
    expect_success(openaclnnSetIndexCheck(true));
    expect_success(openaclnnSetLogLevel(OPENACLNN_LOG_OFF));
    take_messages();
    EXPECT_EQ(standin::live_objects(), standin::LiveObjects{});
  }
};

}  // namespace openaclnn::test
