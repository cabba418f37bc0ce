// Which calls go to the device whole, which in parts, and which to the CPU.
#include "route.h"

namespace openaclnn::test {
namespace {

using Routes = NpuTest;

TEST_F(Routes, PlainCallsAreForwarded) {
  for (const Call& call : sample_calls()) EXPECT_EQ(route_of(call), "forward") << call;
}

TEST_F(Routes, AForwardedCallIsPlannedOnceAndDoesNotWait) {
  const Tensor self = tensor<float>({1, 2});
  const standin::Activity before = standin::activity();
  Invocation invocation(zero_call(self));
  require(invocation.plan());
  EXPECT_GT(invocation.workspace_size, 0U);
  require(invocation.launch());
  EXPECT_EQ(standin::activity().plans, before.plans + 1);
  EXPECT_EQ(standin::activity().waits, before.waits);
  EXPECT_THAT(self, Holds({1, 2}));
  require(aclrtSynchronizeStream(nullptr));
  EXPECT_THAT(self, Holds({0, 0}));
}

TEST_F(Routes, StridedViewsAndMixedTypesAreForwarded) {
  const Tensor out = counting(ACL_FLOAT, {8});
  const Tensors inputs{tensor<int32_t>({7, 0, 8}).view({2}, {2}),
                       tensor(ACL_FLOAT16, {9}).view({2}, {0})};
  EXPECT_EQ(route_of(stack_call(inputs, -1, out.view({2, 2}, {2, 4}, 1))), "forward");
  EXPECT_THAT(out, Holds({0, 7, 2, 8, 4, 9, 6, 9}));
}

TEST_F(Routes, ListsAbove48AreSplit) {
  for (const int64_t length : {48, 49, 600}) {
    const char* const route = length == 48 ? "forward" : "split";
    const Tensor x = counting(ACL_INT32, {length}, 5);
    const Tensor out = noise(ACL_INT32, {length});
    const Tensors xs = elements_of(x, length);
    const Tensors outs = elements_of(out, length);
    EXPECT_EQ(route_of(foreach_copy_call(xs, outs)), route);
    EXPECT_THAT(out, HoldsBytes(x.bytes()));
    EXPECT_EQ(route_of(foreach_sub_scalar_call(xs, tensor<int32_t>({5}), outs)), route);
    EXPECT_THAT(out, HoldsBytes(counting(ACL_INT32, {length}).bytes()));
  }
}

TEST_F(Routes, ASplitAsksForTheWorkspaceOfItsLargestPart) {
  const Tensor large = noise(ACL_FLOAT, {1000});
  Invocation alone(foreach_copy_call({large}, {large}));
  Tensors list = elements_of(noise(ACL_FLOAT, {48}), 48);
  list.push_back(large);
  Invocation split(foreach_copy_call(list, list));
  require(alone.plan());
  require(split.plan());
  EXPECT_EQ(split.workspace_size, alone.workspace_size);
  EXPECT_THAT(split.launch_and_wait(), Succeeds());
}

TEST_F(Routes, OneRefusedPartMakesTheWholeCallFallBack) {
  const Tensor x = counting(ACL_FLOAT, {300}, 1);
  const Tensors xs = elements_of(x, 300);
  standin::fail_call(1, ACLNN_ERR_INNER_TILING_ERROR, "aclnnForeachSubScalarGetWorkspaceSize");
  EXPECT_EQ(route_of(foreach_sub_scalar_call(xs, tensor<float>({1}), xs)), "fallback");
  EXPECT_THAT(x, HoldsBytes(counting(ACL_FLOAT, {300}).bytes()));
}

TEST_F(Routes, AnOutputThatIsItsOwnInputIsForwarded) {
  const Tensor x = tensor<float>({3, 4, 5, 6});
  const Tensors halves{x.slice(0, 2), x.slice(2, 2)};
  EXPECT_EQ(route_of(foreach_sub_scalar_call(halves, tensor<float>({1}), halves)), "forward");
  EXPECT_THAT(x, Holds({2, 3, 4, 5}));
}

TEST_F(Routes, InputsMayOverlapEachOther) {
  const Tensor x = tensor<float>({1, 2, 3});
  const Tensor out = noise(ACL_FLOAT, {2, 2});
  EXPECT_EQ(route_of(stack_call({x.slice(0, 2), x.slice(1, 2)}, 0, out)), "forward");
  EXPECT_THAT(out, Holds({1, 2, 2, 3}));
}

TEST_F(Routes, EveryOtherOverlapFallsBack) {
  const auto expect_fallback = [](const char* kind, const std::function<Call(const Tensor&)>& call,
                                  const std::vector<double>& result) {
    SCOPED_TRACE(kind);
    const Tensor t = tensor<int32_t>({1, 2, 3, 0});
    EXPECT_EQ(route_of(call(t)), "fallback");
    EXPECT_THAT(t, Holds(result));
  };
  expect_fallback(
      "shifted",
      [](const Tensor& t) { return foreach_copy_call({t.slice(0, 3)}, {t.slice(1, 3)}); },
      {1, 1, 2, 3});
  expect_fallback("transposed",
                  [](const Tensor& t) {
                    return foreach_copy_call({t.shaped({2, 2})}, {t.view({2, 2}, {1, 2})});
                  },
                  {1, 3, 2, 0});
  expect_fallback("another pair's input",
                  [](const Tensor& t) {
                    return foreach_copy_call({t.slice(0, 1), t.slice(1, 1)},
                                             {t.slice(1, 1), t.slice(2, 1)});
                  },
                  {1, 1, 1, 0});
  expect_fallback(
      "two outputs",
      [](const Tensor& t) { return foreach_sub_scalar_call({t, t}, tensor<int32_t>({1}), {t, t}); },
      {-1, 0, 1, -2});
  expect_fallback("the scalar",
                  [](const Tensor& t) { return foreach_sub_scalar_call({t}, t.slice(1, 1), {t}); },
                  {-1, 0, 1, -2});
  expect_fallback("the indices",
                  [](const Tensor& t) { return put_call(t, t, tensor<int32_t>({5, 6, 7, 8})); },
                  {8, 5, 6, 7});
  expect_fallback("the source",
                  [](const Tensor& t) { return put_call(t, tensor<int32_t>({3, 2, 1, 0}), t); },
                  {0, 3, 2, 1});
  expect_fallback("a stacked input",
                  [](const Tensor& t) {
                    return stack_call({t.slice(2, 2), t.slice(0, 2)}, 0, t.shaped({2, 2}));
                  },
                  {3, 0, 1, 2});
}

TEST_F(Routes, SubScalarIntoAStridedOutputFallsBack) {
  const Tensor out = tensor<float>({9, 9, 9});
  EXPECT_EQ(route_of(foreach_sub_scalar_call({tensor<float>({3, 4})}, tensor<float>({1}),
                                             {out.view({2}, {2})})),
            "fallback");
  EXPECT_THAT(out, Holds({2, 9, 3}));
}

TEST_F(Routes, NegativeStridesFallBack) {
  const Tensor out = noise(ACL_FLOAT, {3});
  const Tensor x = tensor<float>({1, 2, 3});
  EXPECT_EQ(route_of(foreach_copy_call({x.view({3}, {-1}, 2)}, {out})), "fallback");
  EXPECT_THAT(out, Holds({3, 2, 1}));
  // An axis of one element has no direction.
  EXPECT_EQ(route_of(foreach_copy_call({x.view({1, 3}, {-3, 1})}, {out})), "forward");
  EXPECT_THAT(out, Holds({1, 2, 3}));
}

TEST_F(Routes, FourBitZeroIsForwardedOnlyForWholeBytes) {
  struct Case {
    int64_t count, stride, offset;
    const char* route;
    Bytes result;
  };
  for (const Case& each : std::vector<Case>{{2, 1, 2, "forward", {0xFF, 0x00, 0xFF}},
                                            {3, 1, 0, "fallback", {0x00, 0xF0, 0xFF}},
                                            {2, 1, 1, "fallback", {0x0F, 0xF0, 0xFF}},
                                            {2, 2, 0, "fallback", {0xF0, 0xF0, 0xFF}}}) {
    const Tensor self = tensor_of_bytes(ACL_FLOAT4_E2M1, Bytes(3, 0xFF));
    EXPECT_EQ(route_of(zero_call(self.view({each.count}, {each.stride}, each.offset))), each.route);
    EXPECT_THAT(self, HoldsBytes(each.result));
  }
}

TEST_F(Routes, AccumulatingBfloat16FallsBack) {
  const Tensor self = tensor(ACL_BF16, {1, 2});
  const Tensor index = tensor<int64_t>({1});
  EXPECT_EQ(route_of(put_call(self, index, tensor(ACL_BF16, {5}), false)), "forward");
  EXPECT_EQ(route_of(put_call(self, index, tensor(ACL_BF16, {3}), true)), "fallback");
  EXPECT_THAT(self, Holds({1, 8}));
}

TEST_F(Routes, ATypeThatTheChipLacksFallsBack) {
  standin::lack_dtype(ACL_FLOAT);
  const std::vector<Call> on_host = sample_calls();
  for (const Call& call : on_host) EXPECT_EQ(route_of(call), "fallback") << call;
  standin::lack_dtype(ACL_DT_UNDEFINED);
  const std::vector<Call> on_device = sample_calls();
  for (size_t i = 0; i < on_device.size(); ++i) {
    EXPECT_EQ(route_of(on_device[i]), "forward");
    EXPECT_THAT(on_host[i].last_output(), HoldsBytes(on_device[i].last_output().bytes()));
  }
}

TEST_F(Routes, OnlyRefusalsFallBack) {
  const Call call = zero_call(tensor<float>({1}));
  for (const int status : {161002, 561002, 561003, 561103}) {
    standin::fail_call(0, status, "aclnnInplaceZeroGetWorkspaceSize");
    EXPECT_EQ(route_of(call), "fallback") << status;
  }
  for (const int status : {161001, 361001, 561000, 561101}) {
    standin::fail_call(0, status, "aclnnInplaceZeroGetWorkspaceSize");
    EXPECT_THAT(run(call), FailsWith(status, "failed on demand"));
  }
}

TEST_F(Routes, AnInstallationThatCannotLoadItsKernelsDoesNotLookHealthy) {
  standin::lose_kernels(true);
  for (const Call& call : sample_calls())
    EXPECT_THAT(run(call), FailsWith(kInnerNull, "cannot load its kernels", "cannot be loaded"));

  require(openaclnnSetFallback(OPENACLNN_FALLBACK_WARN));
  testing::internal::CaptureStderr();
  EXPECT_EQ(route_of(zero_call(tensor<float>({1}))), "fallback");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("cannot be loaded"));
}

TEST_F(Routes, NothingFallsBackOnceTheLaunchHasBegun) {
  standin::fail_call(0, ACLNN_ERR_PARAM_INVALID, "aclnnInplaceZero");
  EXPECT_THAT(zero(tensor<float>({1})), FailsWith(ACLNN_ERR_PARAM_INVALID, "failed on demand"));
  EXPECT_STREQ(openaclnnGetLastRoute(), "none");
}

TEST_F(Routes, AnInvalidCallNeverReachesTheVendor) {
  const int64_t plans = standin::activity().plans;
  EXPECT_THAT(zero(tensor<uint32_t>({1})), FailsWith(ACLNN_ERR_PARAM_INVALID, "selfRef"));
  EXPECT_EQ(standin::activity().plans, plans);
}

TEST_F(Routes, TraceShowsTheRouteAndTheCauseOfAFallback) {
  const Tensor self = tensor<float>({1, 2});
  testing::internal::CaptureStderr();
  require(openaclnnSetLogLevel(OPENACLNN_LOG_TRACE));
  EXPECT_THAT(zero(self), Succeeds());
  EXPECT_THAT(zero(self.view({2}, {-1}, 1)), Succeeds());
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::AllOf(testing::ContainsRegex("aclnnInplaceZero[^\n]*forward"),
                             testing::ContainsRegex("aclnnInplaceZero[^\n]*fallback"),
                             testing::HasSubstr("selfRef has a negative stride")));
}

}  // namespace
}  // namespace openaclnn::test
