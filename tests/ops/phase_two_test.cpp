// The checks that every launch makes, and the life of an executor.
#include "support/support.h"

namespace openaclnn::test {
namespace {

void* address(uintptr_t value) { return reinterpret_cast<void*>(value); }

TEST(PhaseTwo, RefusesANullExecutor) {
  for (const Call& call : sample_calls()) {
    EXPECT_THAT(call.phase_two(nullptr, 0, nullptr, nullptr),
                FailsWith(kNull, call.name, "executor"));
  }
}

TEST(PhaseTwo, RefusesAMissingOrSmallWorkspace) {
  bool tried = false;
  for (const Call& call : sample_calls()) {
    Invocation invocation(call);
    invocation.plan_repeatable();
    const uint64_t size = invocation.workspace_size;
    if (size == 0) continue;
    tried = true;
    const DeviceBuffer workspace{Bytes(size)};
    EXPECT_THAT(call.phase_two(nullptr, size, invocation.executor, nullptr),
                FailsWith(kNull, "workspace"));
    EXPECT_THAT(call.phase_two(workspace.data(), size - 1, invocation.executor, nullptr),
                FailsWith(kInvalid, "workspaceSize"));
  }
  if (!tried) GTEST_SKIP() << "this back end asks for no workspace";
}

TEST(PhaseTwo, TakesALargerWorkspaceThanItAskedFor) {
  for (const Call& call : sample_calls()) {
    Invocation invocation(call);
    invocation.plan_repeatable();
    const uint64_t size = invocation.workspace_size + 64;
    const DeviceBuffer workspace{Bytes(size)};
    EXPECT_THAT(call.phase_two(workspace.data(), size, invocation.executor, nullptr), Succeeds());
    EXPECT_THAT(aclrtSynchronizeStream(nullptr), Succeeds());
  }
}

TEST(PhaseTwo, ConsumesItsExecutor) {
  for (const Call& call : sample_calls()) {
    Invocation invocation(call);
    require(invocation.plan());
    EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
    EXPECT_THAT(invocation.launch(), FailsWith(kInvalid, call.name, "executor"));
    EXPECT_THAT(aclDestroyAclOpExecutor(invocation.executor), FailsWith(kInvalid, "executor"));
  }
}

TEST(PhaseTwo, RefusesADestroyedExecutor) {
  for (const Call& call : sample_calls()) {
    Invocation invocation(call);
    require(invocation.plan());
    EXPECT_THAT(aclDestroyAclOpExecutor(invocation.release_executor()), Succeeds());
    EXPECT_THAT(invocation.launch(), FailsWith(kInvalid, call.name, "executor"));
  }
}

TEST(PhaseTwo, LeavesAnotherOperatorsExecutorAlone) {
  const std::vector<Call> calls = sample_calls();
  const DeviceBuffer workspace{Bytes(64)};
  for (const Call& owner : calls) {
    const Bytes before = owner.last_output().bytes();
    Invocation invocation(owner);
    require(invocation.plan());
    for (const Call& other : calls) {
      if (&other == &owner) continue;
      EXPECT_THAT(other.phase_two(workspace.data(), 64, invocation.executor, nullptr),
                  FailsWith(kInvalid, other.name, "executor"));
    }
    EXPECT_THAT(owner.last_output(), HoldsBytes(before));
    EXPECT_THAT(invocation.launch_and_wait(), Succeeds()) << owner;
  }
}

TEST(PhaseTwo, RefusesNullData) {
  for_every_operand([](const Call& call, Tensor& operand, const std::string& label) {
    operand.data = nullptr;
    EXPECT_THAT(run(call), FailsWith(kNull, call.name, label, "NULL"));
  });
}

TEST(PhaseTwo, ConsumesItsExecutorEvenWhenItFails) {
  for_every_operand([](const Call& call, Tensor& operand, const std::string&) {
    operand.data = nullptr;
    Invocation invocation(call);
    require(invocation.plan());
    EXPECT_THAT(invocation.launch(), FailsWith(kNull));
    EXPECT_THAT(invocation.launch(), FailsWith(kInvalid, "executor"));
  });
}

TEST(PhaseTwo, RefusesMisalignedData) {
  for_every_operand([](const Call& call, Tensor& operand, const std::string& label) {
    const Tensor roomy = noise(ACL_UINT8, {64});
    operand.data = roomy.at_byte(2);
    EXPECT_THAT(run(call), FailsWith(kInvalid, call.name, label, "aligned"));
  });
}

TEST(PhaseTwo, WantsEachTypeAlignedToItsElementOrComponent) {
  for (const aclDataType dtype : zero_types()) {
    const bool is_complex = dtype == ACL_COMPLEX64 || dtype == ACL_COMPLEX128;
    const int64_t alignment = (bits_of(dtype) + 7) / (is_complex ? 16 : 8);
    const Tensor self = noise(dtype, {8}).shaped({2});
    for (int64_t shift = 1; shift <= alignment; ++shift) {
      EXPECT_EQ(zero(self.with_data(self.at_byte(shift))).status, shift == alignment ? 0 : kInvalid)
          << self << " at byte " << shift;
    }
  }
}

TEST(PhaseTwo, LooksForNullDataInAllOperandsFirst) {
  for (Call call : sample_calls()) {
    Tensor& first = call.arguments.front().tensors.front();
    first.data = first.at_byte(1);
    call.arguments.back().tensors.back().data = nullptr;
    EXPECT_THAT(run(call), FailsWith(kNull)) << call;
  }
  EXPECT_THAT(put(noise(ACL_FLOAT, {2}), tensor<int64_t>({9}), borrowed(nullptr, ACL_FLOAT, {1})),
              FailsWith(kNull, "source"));
}

TEST(PhaseTwo, RefusesAViewPastTheEndOfTheAddressSpace) {
  for (const uintptr_t start : {uintptr_t{1} << 57, uintptr_t{1} << 63, UINTPTR_MAX - 3}) {
    for_every_operand([&](const Call& call, Tensor& operand, const std::string& label) {
      operand.data = address(start);
      EXPECT_THAT(run(call), FailsWith(kInvalid, call.name, label));
    });
  }
  EXPECT_THAT(zero(borrowed(address((uintptr_t{1} << 57) - 4), ACL_FLOAT, {2})),
              FailsWith(kInvalid, "selfRef"));
  const Tensor unbounded = noise(ACL_UINT8, {4}).with_storage_dims({});
  EXPECT_THAT(zero(unbounded.view({2}, {int64_t{1} << 60})), FailsWith(kInvalid, "selfRef"));
}

TEST(PhaseTwo, DoesNotCheckThePointersOfEmptyTensors) {
  for (const uintptr_t value : {uintptr_t{0}, uintptr_t{1}, UINTPTR_MAX}) {
    const Tensor empty = borrowed(address(value), ACL_INT32, {0});
    EXPECT_THAT(foreach_copy({empty}, {empty}), Succeeds());
    EXPECT_THAT(foreach_sub_scalar({empty}, tensor<int32_t>({1}), {empty}), Succeeds());
    EXPECT_THAT(put(empty, empty, empty), Succeeds());
    EXPECT_THAT(stack({empty}, 0, empty.shaped({1, 0})), Succeeds());
    EXPECT_THAT(zero(empty), Succeeds());
  }
}

TEST(PhaseTwo, ChecksThePointerOfAnOutputThatNothingIsWrittenTo) {
  const Tensor unbound = borrowed(nullptr, ACL_INT32, {2});
  const Tensor empty = noise(ACL_INT32, {0});
  EXPECT_THAT(foreach_copy({empty}, {unbound}), FailsWith(kNull, "out[0]"));
  EXPECT_THAT(put(unbound, empty, empty), FailsWith(kNull, "selfRef"));
}

TEST(PhaseTwo, RunsLaunchesOnAStreamInOrder) {
  aclrtStream stream = nullptr;
  require(aclrtCreateStream(&stream));
  const Tensor row = noise(ACL_FLOAT, {3});
  const Tensor copy = noise(ACL_FLOAT, {3});
  const Tensor out = noise(ACL_FLOAT, {2, 3});
  Invocation steps[] = {Invocation(zero_call(row)),
                        Invocation(put_call(row, tensor<int64_t>({1}), tensor<float>({5}))),
                        Invocation(foreach_copy_call({row}, {copy})),
                        Invocation(foreach_sub_scalar_call({row}, tensor<float>({1}), {row})),
                        Invocation(stack_call({row, copy}, 0, out))};
  for (Invocation& step : steps) require(step.plan());
  for (Invocation& step : steps) EXPECT_THAT(step.launch(stream), Succeeds());
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
  EXPECT_THAT(out, Holds({-1, 4, -1, 0, 5, 0}));
  require(aclrtDestroyStream(stream));
}

}  // namespace
}  // namespace openaclnn::test
