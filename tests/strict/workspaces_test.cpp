// Every operator asks for a workspace, and uses it.
#include "strict/fixture.h"

namespace openaclnn::test {
namespace {

using Workspace = Strict;

uint64_t size_for(const Call& call) {
  Invocation invocation(call);
  require(invocation.plan());
  return invocation.workspace_size;
}

TEST_F(Workspace, IsAskedForByEveryCallAndGrowsWithItsOperands) {
  for (const Call& call : sample_calls()) EXPECT_GT(size_for(call), 0U) << call;
  const auto for_zeroing = [](int64_t count) {
    return size_for(zero_call(borrowed(nullptr, ACL_FLOAT, {count})));
  };
  EXPECT_GT(for_zeroing(0), 0U);
  EXPECT_GT(for_zeroing(1000), for_zeroing(100));
}

TEST_F(Workspace, MustBeLiveDeviceMemory) {
  for (const Call& call : sample_calls()) {
    const uint64_t size = size_for(call);
    Bytes plain(size);
    void* const freed = tensor(plain).data;
    EXPECT_THAT(launch_with(call, nullptr, size, stream), FailsWith(kNull, "workspace"));
    for (void* host : std::vector<void*>{plain.data(), new_pinned(size)}) {
      EXPECT_THAT(launch_with(call, host, size, stream),
                  FailsWith(kInvalid, "workspace", "not device memory"));
    }
    EXPECT_THAT(launch_with(call, freed, size, stream),
                FailsWith(kInvalid, "workspace", "aclrtFree has released it"));
    EXPECT_THAT(run(call, stream), Succeeds());
  }
}

TEST_F(Workspace, MustBeAsLargeAsIsAskedForAndClaimed) {
  const Call call = zero_call(counter);
  const uint64_t size = size_for(call);
  const Tensor block = tensor(Bytes(size + 32));
  EXPECT_THAT(launch_with(call, block.data, size - 1, stream), FailsWith(kInvalid, "asked for"));
  EXPECT_THAT(launch_with(call, block.data, size + 33, stream), FailsWith(kInvalid, "left"));
  EXPECT_THAT(launch_with(call, block.at_byte(64), size, stream), FailsWith(kInvalid, "left"));
  EXPECT_THAT(launch_with(call, block.at_byte(32), size, stream), Succeeds());
  require(aclrtSynchronizeStream(stream));
}

TEST_F(Workspace, MustBeApartFromTheOperands) {
  const Tensor arena = tensor(Bytes(2 * kWorkspaceSize));
  for_every_operand([&](const Call& call, Tensor& operand, const std::string& label) {
    const uint64_t size = size_for(call);
    require(aclrtMemset(arena.data, 2 * kWorkspaceSize, 0, 2 * kWorkspaceSize));
    operand.data = arena.at_byte(static_cast<int64_t>(size) - 4);
    EXPECT_THAT(launch_with(call, arena.data, size, stream),
                FailsWith(kInvalid, "workspace overlaps " + label));
    operand.data = operand.at_byte(4);
    EXPECT_THAT(launch_with(call, arena.data, size, stream), Succeeds());
    require(aclrtSynchronizeStream(stream));
  });
}

TEST_F(Workspace, MustLiveUntilTheWorkHasRun) {
  void* workspace = nullptr;
  require(aclrtMalloc(&workspace, kWorkspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
  require(launch_with(zero_call(counter), workspace, kWorkspaceSize, stream));
  EXPECT_THAT(aclrtFree(workspace),
              FailsWith(kRefused, "aclnnInplaceZero", "workspace", mention_of(stream)));
  require(aclrtSynchronizeStream(stream));
  EXPECT_THAT(aclrtFree(workspace), Succeeds());
}

TEST_F(Workspace, MayServeOneStreamAtATimeAndKeepsNothing) {
  const Tensor shared = tensor(Bytes(kWorkspaceSize));
  const auto clear = [&](const Tensor& target, aclrtStream on) {
    return launch_with(zero_call(target), shared.data, kWorkspaceSize, on);
  };
  require(clear(counter, stream));
  EXPECT_THAT(clear(one, stream), Succeeds());
  EXPECT_THAT(clear(other_counter, other_stream), FailsWith(kInvalid, "race", "workspace"));
  order(stream, other_stream);
  EXPECT_THAT(clear(other_counter, other_stream), Succeeds());
  require(aclrtSynchronizeStream(other_stream));
  EXPECT_EQ(value_of(shared), -1);
}

}  // namespace
}  // namespace openaclnn::test
