// Repeating and rebinding, on every route.
#include <thread>

#include "route.h"

namespace openaclnn::test {
namespace {

using Executors = NpuTest;

TEST_F(Executors, RepeatAndRebindOnEveryRoute) {
  struct Case {
    const char* route;
    int64_t length;
    aclDataType lacking;
  };
  for (const Case& each : {Case{"forward", 2, ACL_DT_UNDEFINED},
                           Case{"split", 300, ACL_DT_UNDEFINED}, Case{"fallback", 2, ACL_INT32}}) {
    SCOPED_TRACE(each.route);
    standin::lack_dtype(each.lacking);
    const Tensor x = counting(ACL_INT32, {each.length}, 11);
    const Tensors list = elements_of(x, each.length);
    const Call call = foreach_sub_scalar_call(list, tensor<int32_t>({1}), list);
    // After an equal call, the vendor's own executor could not be made repeatable.
    require(run(call).status);
    Invocation invocation(call);
    invocation.plan_repeatable();
    require(invocation.launch());
    require(invocation.launch());
    const Tensor eight = tensor<int32_t>({8});
    require(aclSetInputTensorAddr(invocation.executor, each.length, invocation.descriptor(1),
                                  eight.data));
    require(invocation.launch_and_wait());
    EXPECT_STREQ(openaclnnGetLastRoute(), each.route);
    EXPECT_THAT(x, HoldsBytes(counting(ACL_INT32, {each.length}).bytes()));
  }
}

TEST_F(Executors, RebindingChangesTheRoute) {
  const Tensor t = tensor<float>({1, 2, 3, 4});
  Invocation invocation(
      foreach_copy_call({t.slice(0, 2)}, {borrowed(t.at_byte(4), ACL_FLOAT, {2})}));
  invocation.plan_repeatable();
  require(invocation.launch_and_wait());
  EXPECT_STREQ(openaclnnGetLastRoute(), "fallback");
  EXPECT_THAT(t, Holds({1, 1, 2, 4}));

  require(
      aclSetDynamicOutputTensorAddr(invocation.executor, 0, 0, invocation.list(1), t.at_byte(8)));
  require(invocation.launch_and_wait());
  EXPECT_STREQ(openaclnnGetLastRoute(), "forward");
  EXPECT_THAT(t, Holds({1, 1, 1, 1}));
}

TEST_F(Executors, AnAddressBoundAfterPhaseOneReachesTheDevice) {
  const Tensor self = tensor<float>({1, 2});
  Invocation invocation(zero_call(self.with_data(nullptr)));
  require(invocation.plan());
  require(aclSetTensorAddr(invocation.executor, 0, invocation.descriptor(0), self.data));
  EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
  EXPECT_STREQ(openaclnnGetLastRoute(), "forward");
  EXPECT_THAT(self, Holds({0, 0}));
}

TEST_F(Executors, ANewPlanThatOutgrowsTheWorkspaceFallsBack) {
  const Tensor x = tensor<float>({5});
  Invocation invocation(foreach_sub_scalar_call({x}, tensor<float>({1}), {x}));
  invocation.plan_repeatable();
  require(invocation.launch());
  standin::pad_workspace(1);
  EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
  EXPECT_STREQ(openaclnnGetLastRoute(), "fallback");
  EXPECT_THAT(x, Holds({3}));
}

TEST_F(Executors, AMissingOrShortWorkspaceIsRefused) {
  Invocation invocation(zero_call(tensor<float>({1})));
  invocation.plan_repeatable();
  const uint64_t size = invocation.workspace_size;
  const DeviceBuffer workspace{Bytes(size)};
  EXPECT_THAT(aclnnInplaceZero(nullptr, size, invocation.executor, nullptr),
              FailsWith(ACLNN_ERR_PARAM_NULLPTR, "workspace"));
  EXPECT_THAT(aclnnInplaceZero(workspace.data(), size - 1, invocation.executor, nullptr),
              FailsWith(ACLNN_ERR_PARAM_INVALID, "workspaceSize"));
}

TEST_F(Executors, ThreadsKeepTheirOwnRoutes) {
  aclrtContext context = nullptr;
  require(aclrtGetCurrentContext(&context));
  const auto work = [context](int64_t stride, const char* route) {
    expect_success(aclrtSetCurrentContext(context));
    for (int i = 0; i < 200; ++i) {
      const Tensor self = tensor<float>({1, 2, 3});
      EXPECT_THAT(zero(self.view({2}, {stride}, stride < 0 ? 2 : 0)), Succeeds());
      EXPECT_STREQ(openaclnnGetLastRoute(), route);
      EXPECT_THAT(self, Holds({0, 2, 0}));
    }
  };
  std::thread other(work, -2, "fallback");
  work(2, "forward");
  other.join();
}

}  // namespace
}  // namespace openaclnn::test
