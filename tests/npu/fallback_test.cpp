// What involves the host: falling back, its policies, and the check of Put's indices.
#include "route.h"

namespace openaclnn::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Fallback = NpuTest;
using IndexCheck = NpuTest;

Call reversal(const Tensor& x, const Tensor& out) {
  const int64_t count = count_of(x.shape);
  return foreach_copy_call({x.view({count}, {-1}, count - 1)}, {out});
}

TEST_F(Fallback, SeesEarlierWorkOfItsStream) {
  aclrtStream stream = nullptr;
  require(aclrtCreateStream(&stream));
  const Tensor x = tensor<float>({1, 2, 3});
  const Tensor out = noise(ACL_FLOAT, {3});
  Invocation earlier(zero_call(x.slice(0, 1)));
  require(earlier.plan());
  require(earlier.launch(stream));
  EXPECT_THAT(run(reversal(x, out), stream), Succeeds());
  EXPECT_THAT(out, Holds({3, 2, 0}));
  expect_success(aclrtDestroyStream(stream));
}

TEST_F(Fallback, WritesBackOnlyTheElementsOfItsOutputs) {
  standin::lack_dtype(ACL_INT16);
  struct Case {
    Dims shape, strides;
    int64_t offset, elements;
  };
  for (const Case& each : std::vector<Case>{{{60}, {1}, 0, 60},
                                            {{4, 3}, {1, 4}, 5, 12},
                                            {{7}, {-3}, 20, 7},
                                            {{2, 3, 2, 2}, {30, -9, 4, 1}, 19, 24},
                                            {{5, 4}, {0, 2}, 1, 4},
                                            {{3, 3, 2}, {1, 1, 10}, 0, 10}}) {
    const Tensor self = counting(ACL_INT16, {60}, 1);
    const int64_t before = standin::activity().bytes_uploaded;
    EXPECT_EQ(route_of(zero_call(self.view(each.shape, each.strides, each.offset))), "fallback");
    EXPECT_EQ(standin::activity().bytes_uploaded - before, 2 * each.elements);
    const Bytes after = self.bytes();
    EXPECT_EQ(std::ranges::count(after, 0), 60 + each.elements);
  }
}

TEST_F(Fallback, CopiesBackMoreThanOneTwoDimensionalCopyTakes) {
  standin::lack_dtype(ACL_UINT8);
  constexpr int64_t kWidth = 5000001;
  const Tensor wide = tensor_of_bytes(ACL_UINT8, Bytes(2 * kWidth + 1, 7));
  EXPECT_EQ(route_of(zero_call(wide.view({2, kWidth}, {kWidth + 1, 1}))), "fallback");
  Bytes expected(2 * kWidth + 1, 0);
  expected[kWidth] = 7;
  EXPECT_TRUE(wide.bytes() == expected);
}

TEST_F(Fallback, ReturnsTheFaultThatItsWaitFinds) {
  const Call call = reversal(tensor<float>({1, 2}), noise(ACL_FLOAT, {2}));
  standin::queue_fault(nullptr, ACL_ERROR_RT_AICORE_EXCEPTION);
  EXPECT_THAT(run(call), FailsWith(ACL_ERROR_RT_AICORE_EXCEPTION, "the device faulted"));
  EXPECT_THAT(run(call), Succeeds());
}

TEST_F(Fallback, LeavesNoMessageOfTheVendorsRefusal) {
  standin::lack_dtype(ACL_FLOAT);
  const Outcome outcome = zero(tensor<float>({1}));
  EXPECT_EQ(outcome.status, ACLNN_SUCCESS);
  EXPECT_EQ(outcome.message, "");
}

TEST_F(Fallback, ErrorPolicyRefusesAndNamesTheCause) {
  require(openaclnnSetFallback(OPENACLNN_FALLBACK_ERROR));
  const Tensor t = tensor<float>({1, 2, 3});
  EXPECT_THAT(
      plan(reversal(t, noise(ACL_FLOAT, {3}))),
      FailsWith(ACLNN_ERR_PARAM_INVALID, "OPENACLNN_FALLBACK", "x[0] has a negative stride"));
  EXPECT_THAT(foreach_copy({t.slice(0, 2)}, {t.slice(1, 2)}),
              FailsWith(ACLNN_ERR_PARAM_INVALID, "OPENACLNN_FALLBACK", "out[0] overlaps x[0]"));
  EXPECT_STREQ(openaclnnGetLastRoute(), "none");
  standin::lack_dtype(ACL_FLOAT);
  EXPECT_THAT(zero(t), FailsWith(ACLNN_ERR_PARAM_INVALID, "OPENACLNN_FALLBACK",
                                 "this chip lacks the data type"));
}

TEST_F(Fallback, ErrorPolicyReachesCallsPlannedBeforeIt) {
  const Tensor out = tensor<float>({0, 0});
  Invocation invocation(reversal(tensor<float>({1, 2}), out));
  require(invocation.plan());
  require(openaclnnSetFallback(OPENACLNN_FALLBACK_ERROR));
  EXPECT_THAT(invocation.launch(), FailsWith(ACLNN_ERR_PARAM_INVALID, "OPENACLNN_FALLBACK"));
  EXPECT_THAT(out, Holds({0, 0}));
}

TEST_F(Fallback, ErrorPolicyAllowsSplitsAndTheIndexCheck) {
  require(openaclnnSetFallback(OPENACLNN_FALLBACK_ERROR));
  const Tensors list = elements_of(noise(ACL_FLOAT, {257}), 257);
  EXPECT_EQ(route_of(foreach_copy_call(list, list)), "split");
  for (const Call& call : sample_calls()) EXPECT_EQ(route_of(call), "forward");
}

TEST_F(Fallback, OnlyWarnPolicyPrintsAndThenOneLine) {
  standin::lack_dtype(ACL_FLOAT);
  const auto printed = [] {
    testing::internal::CaptureStderr();
    EXPECT_EQ(route_of(zero_call(tensor<float>({1}))), "fallback");
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(printed(), "");
  require(openaclnnSetFallback(OPENACLNN_FALLBACK_WARN));
  const std::string warning = printed();
  EXPECT_THAT(warning, AllOf(HasSubstr("aclnnInplaceZero"), HasSubstr("lacks the data type")));
  EXPECT_EQ(std::ranges::count(warning, '\n'), 1);
}

TEST_F(IndexCheck, KeepsABadIndexFromTheDevice) {
  const int64_t launches = standin::activity().launches;
  const Tensor index = tensor<int32_t>({0, 99, 3, 99});
  EXPECT_THAT(put(tensor<float>({1, 2, 3}), index.view({2}, {2}), tensor<float>({8, 9})),
              FailsWith(ACLNN_ERR_PARAM_INVALID, "index[1]", "3"));
  EXPECT_EQ(standin::activity().launches, launches);
}

TEST_F(IndexCheck, SeesIndicesThatTheStreamHasYetToWrite) {
  const Tensor self = tensor<float>({1, 2});
  const Tensor index = tensor<int64_t>({-5});
  Invocation earlier(zero_call(index));
  require(earlier.plan());
  require(earlier.launch());
  EXPECT_THAT(put(self, index, tensor<float>({7})), Succeeds());
  EXPECT_THAT(self, Holds({7, 2}));
}

TEST_F(IndexCheck, ReturnsTheFaultThatItsWaitFinds) {
  standin::queue_fault(nullptr, ACL_ERROR_RT_AICORE_TIMEOUT);
  EXPECT_THAT(put(tensor<float>({1}), tensor<int64_t>({0}), tensor<float>({7})),
              FailsWith(ACL_ERROR_RT_AICORE_TIMEOUT));
}

TEST_F(IndexCheck, TurnedOffItNeitherWaitsNorChecks) {
  require(openaclnnSetIndexCheck(false));
  const Tensor self = tensor<float>({1, 2});
  Invocation invocation(put_call(self, tensor<int64_t>({2, 0}), tensor<float>({8, 9})));
  require(invocation.plan());
  const int64_t waits = standin::activity().waits;
  EXPECT_THAT(invocation.launch(), Succeeds());
  EXPECT_EQ(standin::activity().waits, waits);
  require(aclrtSynchronizeStream(nullptr));
  EXPECT_THAT(self, Holds({9, 2}));
}

TEST_F(IndexCheck, AFallbackAlwaysChecks) {
  require(openaclnnSetIndexCheck(false));
  standin::lack_dtype(ACL_FLOAT);
  EXPECT_THAT(put(tensor<float>({1}), tensor<int64_t>({1}), tensor<float>({7})),
              FailsWith(ACLNN_ERR_PARAM_INVALID, "index[0]"));
}

}  // namespace
}  // namespace openaclnn::test
