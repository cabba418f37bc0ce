// Every other test is only as good as these ways of failing.
#include "support/support.h"

#include <gtest/gtest-spi.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace openaclnn::test {
namespace {

using testing::Not;

TEST(Support, StatusMatchersWantTheStatusAndWholeWordsOfAMessage) {
  const Outcome refusal{kInvalid, "index[1] is 32"};
  EXPECT_THAT(refusal, FailsWith(kInvalid, "index[1]", "is 32"));
  for (const StatusMatcher& other : {Succeeds(), FailsWith(kNull), FailsWith(kInvalid, "x[1]"),
                                     FailsWith(kInvalid, "index", "", "3")}) {
    EXPECT_THAT(refusal, Not(other));
  }
  EXPECT_THAT((Outcome{kInvalid, ""}), Not(FailsWith(kInvalid)));
}

TEST(Support, TensorMatchersCompareTheWholeBuffer) {
  const Tensor values = tensor<float>({0, NAN, 2}).slice(0, 1);
  EXPECT_THAT(values, Holds({0, -NAN, 2}));
  for (const TensorMatcher& other : {Holds({0}), Holds({0, NAN, 3}), Holds({-0.0, NAN, 2}),
                                     Holds({0, INFINITY, 2}), HoldsExactly<float>({0, -NAN, 2})}) {
    EXPECT_THAT(values, Not(other));
  }
}

TEST(Support, ARefusedCallThatWritesFailsTheTest) {
  const Tensor self = tensor<float>({1});
  Call call = zero_call(self);
  call.phase_one = [&](void* const*, uint64_t*, aclOpExecutor** executor) {
    *executor = nullptr;
    require(aclrtMemset(self.data, 4, 0, 4));
    return kInvalid;
  };
  EXPECT_NONFATAL_FAILURE(run(call), "a refused call wrote data");
}

TEST(Support, FailuresInOtherProcessesAreSeen) {
  EXPECT_NONFATAL_FAILURE(in_fresh_process({}, [] { std::puts("unasked"); }), "unasked");
  EXPECT_EQ(in_fork([] { return 7; }), 7);
  EXPECT_EQ(in_fork([]() -> int { std::abort(); }), -1);
}

}  // namespace
}  // namespace openaclnn::test
