// What only the stand-in for the vendor's libraries can show: waits, live blocks, and its failures.

#include "npu/standin/control.h"
#include "run/harness.h"

namespace openaclnn::test::one_call {
namespace {

class OverTheStandIn : public testing::Test {
 protected:
  void SetUp() override {
    if (on_cpu()) GTEST_SKIP();
  }

  static int64_t waits() { return standin::activity().waits; }
  static int64_t blocks() { return standin::live_objects().blocks; }

  Floats values = {1, 2, 3, 4};
  const Buffer source{values};
  const Buffer target{Floats(4)};
  const Stream stream;
};

TEST_F(OverTheStandIn, NothingWaitsWithoutNeed) {
  const Stream other;
  Buffer dropped(values);
  const int64_t before = waits();
  EXPECT_THAT(run("ForeachCopy", {host(values), target}, stream), Succeeds());
  EXPECT_THAT(run("ForeachCopy", {source, target}, stream), Succeeds());
  EXPECT_THAT(run("ForeachCopy", {source, dropped}, other), Succeeds());
  EXPECT_STREQ(openaclnnGetLastRoute(), "forward");
  EXPECT_EQ(source.floats(), values);
  dropped.destroy();
  EXPECT_EQ(waits(), before);
}

TEST_F(OverTheStandIn, AWeightIsNotLaidOutInTiles) {
  EXPECT_THAT(run("TransMatmulWeight", {target.view({2, 2})}),
              FailsWith(kInvalid, "which no array can describe"));
}

TEST_F(OverTheStandIn, OnlyTheElementsOfASparseArrayAreUploaded) {
  Floats matrix(4000);
  const int64_t before = standin::activity().bytes_uploaded;
  EXPECT_THAT(run("ForeachCopy", {host(matrix).view({4}, {-1000}, 3000), target}), Succeeds());
  EXPECT_STREQ(openaclnnGetLastRoute(), "forward");
  EXPECT_EQ(standin::activity().bytes_uploaded - before, 16);
}

TEST_F(OverTheStandIn, TemporariesAreBoundedInNumber) {
  const Invocation upload("ForeachCopy", {host(values), target});
  const int64_t before = blocks();
  for (int i = 0; i < 4200; ++i) ASSERT_EQ(upload.run(stream, nullptr), 0);
  EXPECT_LT(blocks() - before, 200);
  EXPECT_THAT(stream.synchronize(), Succeeds());
  EXPECT_EQ(blocks() - before, 1) << "the workspace";
}

TEST_F(OverTheStandIn, TemporariesAreBoundedInBytes) {
  const int64_t before = blocks();
  for (int i = 0; i < 12; ++i) {
    Array large{.shape = {1}};
    ASSERT_EQ(openaclnnCreateBuffer(100 << 20, false, &large.buffer, nullptr), 0);
    EXPECT_THAT(run("InplaceZero", {large}, stream), Succeeds());
    ASSERT_EQ(openaclnnDestroyBuffer(large.buffer, nullptr), 0);
    EXPECT_LE(blocks() - before, 4);
  }
}

TEST_F(OverTheStandIn, QueuedWorkKeepsAWorkspaceThatIsOutgrown) {
  EXPECT_THAT(run("ForeachCopy", {source, target}, stream), Succeeds());
  standin::pad_workspace(1 << 16);
  EXPECT_THAT(run("InplaceZero", {target.view({1})}, stream), Succeeds());
  standin::pad_workspace(0);
  EXPECT_EQ(target.floats(), (Floats{0, 2, 3, 4}));
}

TEST_F(OverTheStandIn, AFaultIsKeptWithTheVendorsMessage) {
  EXPECT_THAT(run("ForeachCopy", {host(values), target}, stream), Succeeds());
  standin::fail_call(0, ACL_ERROR_RT_AICORE_EXCEPTION, "aclrtSynchronizeStream");
  const Outcome fault = copy(host(values), target);
  EXPECT_THAT(fault, FailsWith(ACL_ERROR_RT_AICORE_EXCEPTION, "aclrtSynchronizeStream"));
  EXPECT_EQ(take_messages(), "");
  EXPECT_THAT(stream.synchronize(),
              FailsWith(ACL_ERROR_RT_AICORE_EXCEPTION, "aclrtSynchronizeStream"));
  EXPECT_EQ(target.floats(), values);
}

TEST_F(OverTheStandIn, EachCallOfTheVendorsMayFail) {
  const Floats start = values;
  const Invocation subtract("ForeachSubScalar",
                            {source, host(values).view({1}, {}, 3), host(values)});
  const Invocation add("Adds", {source, -4, 1, host(values)});
  for (const Invocation* call : {&subtract, &add}) {
    ASSERT_THAT(call->run(stream), Succeeds());
    const standin::LiveObjects before = standin::live_objects();
    int64_t failures = 0;
    for (const char* hit = ""; hit != nullptr; ++failures) {
      std::ranges::copy(start, values.begin());
      standin::fail_call(failures, ACL_ERROR_RT_INTERNAL_ERROR);
      const Outcome outcome = call->run(stream);
      hit = standin::stop_failing();
      SCOPED_TRACE(hit != nullptr ? hit : "none");
      EXPECT_EQ(values, outcome.status == 0 ? (Floats{-3, -2, -1, 0}) : start);
      EXPECT_EQ(take_messages(), "");
      EXPECT_THAT(stream.synchronize(), Succeeds());
      EXPECT_EQ(source.floats(), start);
      EXPECT_TRUE(standin::live_objects() == before);
    }
    EXPECT_GT(failures, 10);
  }
}

}  // namespace
}  // namespace openaclnn::test::one_call
