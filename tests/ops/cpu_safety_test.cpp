// What only the CPU back end can tell: dead handles, the bounds of blocks, and host memory.
#include "support/mapping.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

using CpuHandles = CpuOnly;
using CpuBlocks = CpuOnly;

class HostMemory : public CpuOnly {
  void SetUp() override {
    CpuOnly::SetUp();
    if (openaclnnIsStrict()) GTEST_SKIP() << "strict mode refuses host memory";
  }
};

aclTensor* destroyed_tensor() {
  aclTensor* descriptor = borrowed(nullptr, ACL_FLOAT, {4}).describe();
  require(aclDestroyTensor(descriptor));
  return descriptor;
}

TEST_F(CpuHandles, PhaseOneRefusesDestroyedMistakenAndForeignOnes) {
  for (const Call& call : sample_calls()) {
    Invocation other(sample_calls()[1]);
    require(other.plan());
    aclTensorList* const destroyed_list = aclCreateTensorList(nullptr, 0);
    require(aclDestroyTensorList(destroyed_list));
    int64_t foreign[32] = {};
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      void* const other_kind = other.handles[call.arguments[i].is_list ? 1 : 0];
      for (void* handle : std::vector<void*>{destroyed_tensor(), destroyed_list, other_kind,
                                             other.executor, foreign, reinterpret_cast<void*>(1)}) {
        Invocation invocation(call);
        invocation.handles[i] = handle;
        EXPECT_THAT(invocation.plan(),
                    FailsWith(kInvalid, call.name + "GetWorkspaceSize", call.arguments[i].name));
      }
    }
  }
}

TEST_F(CpuHandles, PhaseOneRefusesADestroyedListMemberButANullOneFirst) {
  Invocation invocation(sample_calls()[0]);
  const aclTensor* const members[] = {borrowed(nullptr, ACL_FLOAT, {4}).describe(),
                                      destroyed_tensor()};
  aclTensorList* const list = aclCreateTensorList(members, 2);
  invocation.handles[0] = list;
  EXPECT_THAT(invocation.plan(), FailsWith(kInvalid, "x[1]"));
  invocation.handles[1] = nullptr;
  EXPECT_THAT(invocation.plan(), FailsWith(kNull, "out"));
  const aclTensor* const null_member = nullptr;
  aclTensorList* const with_null = aclCreateTensorList(&null_member, 1);
  invocation.handles[1] = with_null;
  EXPECT_THAT(invocation.plan(), FailsWith(kNull, "out[0]"));
  invocation.handles[0] = destroyed_tensor();
  EXPECT_THAT(invocation.plan(), FailsWith(kNull, "out[0]"));
  require(aclDestroyTensorList(with_null));
  EXPECT_THAT(aclDestroyTensorList(list), FailsWith(kInvalid));
}

TEST_F(CpuHandles, AnExecutorOutlivesItsDescriptors) {
  if (openaclnnIsStrict()) GTEST_SKIP() << "strict mode needs them until the launch";
  for (const Call& call : sample_calls()) {
    const Bytes before = call.last_output().bytes();
    aclOpExecutor* executor = nullptr;
    {
      Invocation invocation(call);
      require(invocation.plan());
      EXPECT_EQ(invocation.workspace_size, 0U);
      executor = invocation.release_executor();
    }
    EXPECT_THAT(call.phase_two(nullptr, 0, executor, nullptr), Succeeds());
    require(aclrtSynchronizeStream(nullptr));
    EXPECT_NE(call.last_output().bytes(), before) << call;
  }
}

TEST_F(CpuHandles, ExecutorCallsRefuseWhatIsNoExecutor) {
  Invocation invocation(sample_calls()[0]);
  int64_t foreign[32] = {};
  for (void* handle : std::vector<void*>{invocation.descriptor(0), foreign}) {
    auto* const executor = static_cast<aclOpExecutor*>(handle);
    EXPECT_THAT(aclnnForeachCopy(nullptr, 0, executor, nullptr), FailsWith(kInvalid, "executor"));
    EXPECT_THAT(aclSetAclOpExecutorRepeatable(executor), FailsWith(kInvalid, "executor"));
    EXPECT_THAT(aclDestroyAclOpExecutor(executor), FailsWith(kInvalid, "executor"));
    EXPECT_THAT(aclSetTensorAddr(executor, 0, invocation.descriptor(0), nullptr),
                FailsWith(kInvalid, "executor"));
  }
  require(invocation.plan());
  EXPECT_THAT(aclSetTensorAddr(invocation.executor, 0, destroyed_tensor(), nullptr),
              FailsWith(kInvalid, "tensor"));
  EXPECT_THAT(aclSetDynamicTensorAddr(invocation.executor, 0, 0,
                                      reinterpret_cast<aclTensorList*>(foreign), nullptr),
              FailsWith(kInvalid, "tensors"));
  EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
}

TEST_F(CpuHandles, ALaunchRefusesADeadStreamBeforeItLooksAtData) {
  aclrtStream stream = nullptr;
  require(aclrtCreateStream(&stream));
  require(aclrtDestroyStream(stream));
  for (const Call& call : sample_calls()) {
    EXPECT_THAT(run(call, stream), FailsWith(kInvalid, call.name, "stream"));
    EXPECT_THAT(call.phase_two(nullptr, 0, nullptr, stream), FailsWith(kNull, "executor"));
  }
  Invocation unbound(zero_call(borrowed(nullptr, ACL_FLOAT, {1})));
  require(unbound.plan());
  EXPECT_THAT(unbound.launch(stream), FailsWith(kInvalid, "stream"));
  EXPECT_THAT(unbound.launch(), FailsWith(kInvalid, "executor"));
}

TEST_F(CpuBlocks, AViewMayNotLeaveItsBlock) {
  for_every_operand([](const Call& call, Tensor& operand, const std::string& label) {
    operand.storage_dims = {1000};
    operand.offset = 1;
    EXPECT_THAT(run(call), FailsWith(kInvalid, call.name, label, "block"));
  });
}

TEST_F(CpuBlocks, TheRequestedSizeCountsToTheByte) {
  const Tensor block = noise(ACL_UINT8, {7});
  EXPECT_THAT(zero(borrowed(block.data, ACL_UINT8, {8})), FailsWith(kInvalid, "selfRef", "7"));
  EXPECT_THAT(zero(borrowed(block.data, ACL_INT32, {2})), FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(zero(borrowed(block.data, ACL_FLOAT4_E2M1, {15})), FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(zero(borrowed(block.data, ACL_FLOAT4_E2M1, {14})), Succeeds());
}

TEST_F(CpuBlocks, InteriorPointersAreFineAndBounded) {
  const Tensor block = counting(ACL_FLOAT, {4}, 1);
  EXPECT_THAT(zero(block.with_data(block.at_byte(8)).shaped({3})), FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(zero(block.with_data(block.at_byte(8)).shaped({2})), Succeeds());
  EXPECT_THAT(block, Holds({1, 2, 0, 0}));
}

TEST_F(CpuBlocks, AViewMayNotJumpIntoAnotherBlock) {
  Tensor low = noise(ACL_UINT8, {1});
  Tensor high = noise(ACL_UINT8, {1});
  const auto distance = [&] {
    return reinterpret_cast<intptr_t>(high.data) - reinterpret_cast<intptr_t>(low.data);
  };
  if (distance() < 0) std::swap(low, high);
  EXPECT_THAT(zero(low.with_storage_dims({}).slice(distance(), 1)), FailsWith(kInvalid, "selfRef"));
}

TEST_F(CpuBlocks, AllOfALargerOutputMustFit) {
  const Tensor out = noise(ACL_FLOAT, {4}).with_storage_dims({5}).shaped({5});
  EXPECT_THAT(foreach_copy({noise(ACL_FLOAT, {1})}, {out}), FailsWith(kInvalid, "out[0]"));
}

TEST_F(HostMemory, IsTrustedToItsDescriptor) {
  std::vector<float> x = {1, 2, 3};
  float scalar = 1;
  const Tensor view = borrowed(x.data(), ACL_FLOAT, {3});
  EXPECT_THAT(foreach_sub_scalar({view}, borrowed(&scalar, ACL_FLOAT, {}), {view}), Succeeds());
  EXPECT_EQ(x, (std::vector<float>{0, 1, 2}));
}

TEST_F(HostMemory, IsBoundedWherePinned) {
  void* pinned = nullptr;
  require(aclrtMallocHost(&pinned, 8));
  EXPECT_THAT(zero(borrowed(pinned, ACL_FLOAT, {2})), Succeeds());
  EXPECT_THAT(zero(borrowed(pinned, ACL_FLOAT, {3})), FailsWith(kInvalid, "selfRef"));
  require(aclrtFreeHost(pinned));
}

TEST_F(HostMemory, ViewsSpanMoreThan2To32Elements) {
  constexpr int64_t kFar = (int64_t{1} << 32) + 8;
  const SparseMapping mapping(kFar + 2);
  uint8_t* const bytes = mapping.data();
  const Tensor all = borrowed(bytes, ACL_UINT8, {kFar + 2});
  // Position 8 is where arithmetic in 32 bits would land.
  const auto corners = [&] {
    return Bytes{bytes[0], bytes[1], bytes[8], bytes[kFar], bytes[kFar + 1]};
  };

  EXPECT_THAT(foreach_copy({tensor<uint8_t>({1, 2, 3, 4})}, {all.view({2, 2}, {kFar, 1})}),
              Succeeds());
  EXPECT_EQ(corners(), (Bytes{1, 2, 0, 3, 4}));
  EXPECT_THAT(put(all, tensor<int64_t>({kFar, 1}), tensor<uint8_t>({10, 20}), true), Succeeds());
  EXPECT_EQ(corners(), (Bytes{1, 22, 0, 13, 4}));
  EXPECT_THAT(put(all, tensor<int64_t>({kFar + 2}), tensor<uint8_t>({1})),
              FailsWith(kInvalid, "index[0]"));
  EXPECT_THAT(put(all, tensor<int32_t>({-1}), tensor<uint8_t>({1})),
              FailsWith(kInvalid, "index[0]"));
  EXPECT_THAT(
      put(all.view({2, kFar / 2}, {1, 2}, 2), tensor<int64_t>({kFar - 1}), tensor<uint8_t>({5})),
      Succeeds());
  EXPECT_EQ(corners(), (Bytes{1, 22, 0, 13, 5}));

  const Tensor out = noise(ACL_FLOAT, {2, 2});
  EXPECT_THAT(stack({all.view({2}, {-kFar}, kFar), all.slice(kFar, 2)}, 0, out), Succeeds());
  EXPECT_THAT(out, Holds({13, 1, 13, 5}));
  EXPECT_THAT(zero(all.view({2}, {kFar}, 1)), Succeeds());
  EXPECT_EQ(corners(), (Bytes{1, 0, 0, 13, 0}));
}

TEST_F(HostMemory, SubScalarSpansMoreThan2To32Elements) {
  constexpr int64_t kFar = (int64_t{1} << 32) + 8;
  const SparseMapping mapping(2 * (kFar + 1));
  const Tensor ends = borrowed(mapping.data(), ACL_FLOAT16, {kFar + 1}).view({2}, {kFar});
  EXPECT_THAT(foreach_sub_scalar({ends}, tensor(ACL_FLOAT16, {-1}), {ends}), Succeeds());
  const auto* const halves = reinterpret_cast<const uint16_t*>(mapping.data());
  EXPECT_EQ((Dims{halves[0], halves[8], halves[kFar]}), (Dims{0x3c00, 0, 0x3c00}));
}

}  // namespace
}  // namespace openaclnn::test
