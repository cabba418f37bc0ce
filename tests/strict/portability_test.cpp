// What works only here: with a chip named it is a finding, and in any case the call runs.
#include <cstdlib>

#include "strict/fixture.h"

namespace openaclnn::test {
namespace {

void expect_finding(const std::string& cause, const std::function<void()>& portable,
                    const std::function<void()>& unportable) {
  const auto both = [&](uint64_t findings) {
    return [&, findings] {
      require(aclrtSetDevice(0));
      portable();
      EXPECT_EQ(openaclnnGetFindingCount(), 0U);
      unportable();
      EXPECT_EQ(openaclnnGetFindingCount(), findings);
    };
  };
  expect_report({"OPENACLNN_SOC=Ascend950PR_9599"}, both(1), {"on Ascend950PR_9599: " + cause});
  expect_report({"OPENACLNN_SOC_NAME=Ascend950PR_9599"}, both(0), {});
}

void expect_result(const Outcome& outcome, const Tensor& out, const std::vector<double>& values) {
  EXPECT_THAT(outcome, Succeeds());
  EXPECT_THAT(out, Holds(values));
}

TEST(OnlyHere, AnInputOverlapsAnOutput) {
  const auto copy = [](int64_t from, int64_t step, const std::vector<double>& result) {
    const Tensor x = counting(ACL_FLOAT, {4});
    expect_result(foreach_copy({x.view({2}, {step}, from)}, {x.view({2}, {step})}), x, result);
  };
  const auto in_place_or_apart = [&] {
    copy(0, 1, {0, 1, 2, 3});
    copy(1, 2, {1, 1, 3, 3});
  };
  expect_finding("x[0] overlaps out[0]", in_place_or_apart, [&] { copy(1, 1, {1, 2, 2, 3}); });
}

TEST(OnlyHere, AnInputOfStackIsItsOutput) {
  const auto stack_onto_first = [](int64_t from) {
    const Tensor x = counting(ACL_FLOAT, {2});
    const auto value = static_cast<double>(from);
    expect_result(stack({x.slice(from, 1)}, 0, x.view({1, 1}, {1, 1})), x, {value, 1});
  };
  expect_finding(
      "tensors[0] overlaps out", [&] { stack_onto_first(1); }, [&] { stack_onto_first(0); });
}

TEST(OnlyHere, AListHasOver256Tensors) {
  const auto copy = [](int64_t count) {
    const Tensor out = noise(ACL_FLOAT, {count});
    Tensors members;
    for (int64_t i = 0; i < count; ++i) members.push_back(out.slice(i, 1));
    expect_result(foreach_copy(Tensors(members.size(), tensor<float>({5})), members), out,
                  std::vector<double>(members.size(), 5));
  };
  expect_finding("x has 257 tensors", [&] { copy(256); }, [&] { copy(257); });
}

TEST(OnlyHere, AStrideIsNegative) {
  const auto clear = [](int64_t count, const std::vector<double>& result) {
    const Tensor x = tensor<float>({1, 2, 3});
    expect_result(zero(x.view({count}, {-2}, 2)), x, result);
  };
  expect_finding(
      "selfRef has a negative stride", [&] { clear(1, {1, 2, 0}); }, [&] { clear(2, {0, 2, 0}); });
}

TEST(OnlyHere, PutAccumulatesBf16) {
  const auto put_two = [](aclDataType dtype, bool accumulate) {
    const Tensor self = tensor(dtype, {1});
    expect_result(put(self, tensor<int64_t>({0}), tensor(dtype, {2}), accumulate), self,
                  {accumulate ? 3.0 : 2.0});
  };
  const auto portable = [&] {
    put_two(ACL_BF16, false);
    put_two(ACL_FLOAT16, true);
  };
  expect_finding("it accumulates BF16", portable, [&] { put_two(ACL_BF16, true); });
}

TEST(OnlyHere, ZeroCoversHalfAByte) {
  const auto clear = [](int64_t count, const Bytes& result) {
    const Tensor nibbles = tensor_of_bytes(ACL_FLOAT4_E2M1, {0x11, 0x11});
    EXPECT_THAT(zero(nibbles.shaped({count})), Succeeds());
    EXPECT_THAT(nibbles, HoldsBytes(result));
  };
  expect_finding(
      "selfRef covers half a byte", [&] { clear(2, {0, 0x11}); }, [&] { clear(3, {0, 0x10}); });
}

TEST(OnlyHere, AStridedOutputCoversHalfAByte) {
  const auto clear_transposed = [](int64_t columns, const Bytes& result) {
    const Tensor nibbles = tensor_of_bytes(ACL_FLOAT4_E2M1, {0x11, 0x11, 0x11, 0x11});
    EXPECT_THAT(zero(nibbles.view({columns, 2}, {1, 4})), Succeeds());
    EXPECT_THAT(nibbles, HoldsBytes(result));
  };
  const auto whole_bytes = [&] {
    clear_transposed(4, {0, 0, 0, 0});
    clear_transposed(2, {0, 0x11, 0, 0x11});
  };
  expect_finding("selfRef covers half a byte", whole_bytes,
                 [&] { clear_transposed(3, {0, 0x10, 0, 0x10}); });
}

void repeat(const Call& call) {
  Invocation invocation(call);
  invocation.plan_repeatable();
  for (int round = 0; round < 2; ++round) EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
}

TEST(OnlyHere, AnExecutorIsRepeatableAfterAnEqualCall) {
  const auto clear = [](int64_t count) { repeat(zero_call(noise(ACL_FLOAT, {count}))); };
  const auto portable = [&] {
    clear(1);
    clear(2);
    setenv("DISABLE_L2_CACHE", "1", 1);
    clear(2);
    unsetenv("DISABLE_L2_CACHE");
  };
  expect_finding("it repeats a call of aclnnInplaceZero like one that has run", portable,
                 [&] { clear(2); });
}

TEST(OnlyHere, AnExecutorIsRepeatableThatTheVendorRefuses) {
  const auto subtract = [](int64_t step) {
    const Tensor x = noise(ACL_INT32, {4}).view({2}, {step});
    repeat(foreach_sub_scalar_call({x}, tensor<int32_t>({1}), {x}));
  };
  const auto find_nonzero = [] {
    repeat({"aclnnNonzero",
            {{"self", {tensor<float>({1})}}, {"out", {noise(ACL_INT64, {1, 1})}, false, true}},
            [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
              return aclnnNonzeroGetWorkspaceSize(static_cast<aclTensor*>(handles[0]),
                                                  static_cast<aclTensor*>(handles[1]), size,
                                                  executor);
            },
            aclnnNonzero});
  };
  const auto program = [&] {
    require(aclrtSetDevice(0));
    subtract(1);
    EXPECT_EQ(openaclnnGetFindingCount(), 0U);
    subtract(2);
    find_nonzero();
  };
  expect_report({"OPENACLNN_SOC=Ascend910B2"}, program,
                {"aclnnForeachSubScalar on tensors that are not contiguous",
                 "aclnnNonzero whose shape depends on the data"});
  expect_report({}, program, {});
}

}  // namespace
}  // namespace openaclnn::test
