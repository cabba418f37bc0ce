// Repeatable executors, and pointing their operands at other memory.
#include "support/support.h"

namespace openaclnn::test {
namespace {

using Setter = aclnnStatus (*)(aclOpExecutor*, size_t, aclTensor*, void*);
using ListSetter = aclnnStatus (*)(aclOpExecutor*, size_t, size_t, aclTensorList*, void*);

constexpr Setter kSetters[] = {aclSetInputTensorAddr, aclSetOutputTensorAddr, aclSetTensorAddr,
                               AclSetInputTensorAddr, AclSetOutputTensorAddr, AclSetTensorAddr};
constexpr ListSetter kListSetters[] = {aclSetDynamicInputTensorAddr,  aclSetDynamicOutputTensorAddr,
                                       aclSetDynamicTensorAddr,       AclSetDynamicInputTensorAddr,
                                       AclSetDynamicOutputTensorAddr, AclSetDynamicTensorAddr};

void* address_in(const aclTensor* descriptor) {
  void* address = nullptr;
  require(aclGetRawTensorAddr(descriptor, &address));
  return address;
}

// out[i] = x[i] - 1, on single elements. `stranger` has descriptors that phase one never saw, so
// that with them the index alone picks the operand.
struct Subtraction {
  Subtraction() { planned.plan_repeatable(); }

  aclnnStatus set(Setter setter, size_t index) {
    return setter(planned.executor, index, stranger.descriptor(1), spare.data);
  }

  aclnnStatus set(ListSetter setter, size_t list, size_t member) {
    return setter(planned.executor, list, member, stranger.list(0), spare.data);
  }

  // Launches, and gives the three outputs followed by `spare`.
  Tensor result() {
    EXPECT_THAT(planned.launch_and_wait(), Succeeds());
    const Tensor all = noise(ACL_FLOAT, {4, 1});
    require(stack({out[0], out[1], out[2], spare}, 0, all).status);
    return all;
  }

  Tensors x = {tensor<float>({10}), tensor<float>({20}), tensor<float>({30})};
  Tensors out = {tensor<float>({0}), tensor<float>({0}), tensor<float>({0})};
  Tensor spare = tensor<float>({5});
  Invocation planned{foreach_sub_scalar_call(x, tensor<float>({1}), out)};
  Invocation stranger{foreach_sub_scalar_call({spare, spare, spare, spare}, spare, {})};
};

// What result() gives once the operand at each position of aclSetTensorAddr is rebound.
TensorMatcher HasRebound(size_t operand) {
  const std::vector<double> results[] = {{4, 19, 29, 5}, {9, 4, 29, 5},  {9, 19, 4, 5},
                                         {5, 15, 25, 5}, {0, 19, 29, 9}, {9, 0, 29, 19},
                                         {9, 19, 0, 29}};
  return Holds(results[operand]);
}

TensorMatcher IsUnchanged() { return Holds({9, 19, 29, 5}); }

TEST(Repeatable, EveryOperatorRunsAgain) {
  for (const Call& call : sample_calls()) {
    const Tensor& out = call.last_output();
    const Bytes before = out.bytes();
    Invocation invocation(call);
    invocation.plan_repeatable();
    EXPECT_THAT(aclSetAclOpExecutorRepeatable(invocation.executor), Succeeds());
    EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
    const Bytes after = out.bytes();
    EXPECT_NE(after, before) << call;
    require(aclrtMemcpy(out.data, before.size(), before.data(), before.size(),
                        ACL_MEMCPY_HOST_TO_DEVICE));
    EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
    EXPECT_THAT(out, HoldsBytes(after)) << call;
  }
}

TEST(Repeatable, ReadsTheScalarAtEachLaunch) {
  const Tensor x = tensor<float>({10});
  const Tensor scalar = tensor<float>({1});
  Invocation invocation(foreach_sub_scalar_call({x}, scalar, {x}));
  invocation.plan_repeatable();
  require(invocation.launch_and_wait());
  require(foreach_copy({tensor<float>({4})}, {scalar}).status);
  require(invocation.launch_and_wait());
  EXPECT_THAT(x, Holds({5}));
}

TEST(Repeatable, ChecksIndicesAtEachLaunchAndSurvivesAFailure) {
  const Tensor self = tensor<float>({0, 0});
  const Tensor index = tensor<int64_t>({2});
  Invocation invocation(put_call(self, index, tensor<float>({3}), true));
  invocation.plan_repeatable();
  EXPECT_THAT(invocation.launch_and_wait(), FailsWith(kInvalid, "index[0] is 2"));
  require(zero(index).status);
  EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
  EXPECT_THAT(self, Holds({3, 0}));
  require(foreach_copy({tensor<int64_t>({-1})}, {index}).status);
  EXPECT_THAT(invocation.launch_and_wait(), FailsWith(kInvalid, "index[0] is -1"));
}

TEST(Repeatable, RefusesNullAndDeadExecutors) {
  EXPECT_THAT(aclSetAclOpExecutorRepeatable(nullptr), FailsWith(kInnerNull, "executor"));
  EXPECT_THAT(aclDestroyAclOpExecutor(nullptr), FailsWith(kInnerNull, "executor"));
  Subtraction s;
  aclOpExecutor* const executor = s.planned.release_executor();
  EXPECT_THAT(aclDestroyAclOpExecutor(executor), Succeeds());
  EXPECT_THAT(aclDestroyAclOpExecutor(executor), FailsWith(kInvalid, "executor"));
  EXPECT_THAT(aclSetAclOpExecutorRepeatable(executor), FailsWith(kInvalid, "executor"));
  for (const Setter setter : kSetters)
    EXPECT_THAT(s.set(setter, 0), FailsWith(kInvalid, "executor"));
  for (const ListSetter setter : kListSetters)
    EXPECT_THAT(s.set(setter, 0, 0), FailsWith(kInvalid, "executor"));
}

TEST(Rebinding, PlainSettersCountTensorsWithListsFlattened) {
  const struct {
    Setter setter;
    size_t first_operand;
    size_t count;
  } ranges[] = {{aclSetInputTensorAddr, 0, 4},  {aclSetOutputTensorAddr, 4, 3},
                {aclSetTensorAddr, 0, 7},       {AclSetInputTensorAddr, 0, 4},
                {AclSetOutputTensorAddr, 4, 3}, {AclSetTensorAddr, 0, 7}};
  for (const auto& [setter, first_operand, count] : ranges) {
    for (size_t index = 0; index < count; ++index) {
      Subtraction s;
      EXPECT_THAT(s.set(setter, index), Succeeds());
      EXPECT_THAT(s.result(), HasRebound(first_operand + index)) << "index " << index;
    }
    Subtraction s;
    EXPECT_THAT(s.set(setter, count), FailsWith(kInvalid, "index", std::to_string(count)));
    EXPECT_THAT(s.set(setter, SIZE_MAX), FailsWith(kInvalid, "index"));
    EXPECT_THAT(s.result(), IsUnchanged());
  }
}

TEST(Rebinding, DynamicSettersCountParameters) {
  const struct {
    ListSetter setter;
    size_t list;
    size_t first_operand;
  } lists[] = {{aclSetDynamicInputTensorAddr, 0, 0}, {aclSetDynamicOutputTensorAddr, 0, 4},
               {aclSetDynamicTensorAddr, 0, 0},      {aclSetDynamicTensorAddr, 2, 4},
               {AclSetDynamicInputTensorAddr, 0, 0}, {AclSetDynamicOutputTensorAddr, 0, 4},
               {AclSetDynamicTensorAddr, 0, 0},      {AclSetDynamicTensorAddr, 2, 4}};
  for (const auto& [setter, list, first_operand] : lists) {
    for (size_t member = 0; member < 3; ++member) {
      Subtraction s;
      EXPECT_THAT(s.set(setter, list, member), Succeeds());
      EXPECT_THAT(s.result(), HasRebound(first_operand + member)) << "member " << member;
    }
  }
}

TEST(Rebinding, DynamicSettersRefusePositionsThatNameNoListMember) {
  Subtraction s;
  for (const ListSetter setter : kListSetters) {
    EXPECT_THAT(s.set(setter, 0, 3), FailsWith(kInvalid, "relativeIndex"));
    EXPECT_THAT(s.set(setter, 0, SIZE_MAX), FailsWith(kInvalid, "relativeIndex"));
    EXPECT_THAT(s.set(setter, 1, 0), FailsWith(kInvalid, "irIndex"));
    EXPECT_THAT(s.set(setter, 3, 0), FailsWith(kInvalid, "irIndex"));
    EXPECT_THAT(setter(s.planned.executor, 0, 0, s.stranger.list(2), s.spare.data),
                FailsWith(kInvalid, "relativeIndex"));
  }
  EXPECT_THAT(s.result(), IsUnchanged());
}

TEST(Rebinding, RefusesNulls) {
  Subtraction s;
  for (const Setter setter : kSetters) {
    EXPECT_THAT(setter(nullptr, 0, s.planned.descriptor(0), s.spare.data),
                FailsWith(kInnerNull, "executor"));
    EXPECT_THAT(setter(s.planned.executor, 0, nullptr, s.spare.data),
                FailsWith(kInnerNull, "tensor"));
  }
  Tensor null = s.spare;
  null.is_null = true;
  const Invocation with_null_member(foreach_copy_call({null}, {}));
  for (const ListSetter setter : kListSetters) {
    EXPECT_THAT(setter(nullptr, 0, 0, s.planned.list(0), s.spare.data),
                FailsWith(kInnerNull, "executor"));
    EXPECT_THAT(setter(s.planned.executor, 0, 0, nullptr, s.spare.data),
                FailsWith(kInnerNull, "tensors"));
    EXPECT_THAT(setter(s.planned.executor, 0, 0, with_null_member.list(0), s.spare.data),
                FailsWith(kInnerNull, "tensors[0]"));
  }
  EXPECT_THAT(s.result(), IsUnchanged());
}

TEST(Rebinding, AKnownDescriptorOutranksTheIndexAndTakesTheAddress) {
  Subtraction s;
  aclTensor* const known = s.planned.descriptor(0, 2);
  EXPECT_THAT(aclSetInputTensorAddr(s.planned.executor, 0, known, s.spare.data), Succeeds());
  EXPECT_THAT(s.result(), HasRebound(2));
  EXPECT_EQ(address_in(known), s.spare.data);
}

TEST(Rebinding, AKnownListMemberOutranksTheIndex) {
  Subtraction s;
  EXPECT_THAT(aclSetDynamicTensorAddr(s.planned.executor, 0, 1, s.planned.list(2), s.spare.data),
              Succeeds());
  EXPECT_THAT(s.result(), HasRebound(5));
  EXPECT_EQ(address_in(s.planned.descriptor(2, 1)), s.spare.data);
}

TEST(Rebinding, AnIndexOutOfRangeChangesNothingEvenWithAKnownDescriptor) {
  Subtraction s;
  EXPECT_THAT(aclSetInputTensorAddr(s.planned.executor, 4, s.planned.descriptor(0), s.spare.data),
              FailsWith(kInvalid, "index"));
  EXPECT_THAT(s.result(), IsUnchanged());
  EXPECT_EQ(address_in(s.planned.descriptor(0)), s.x[0].data);
}

TEST(Rebinding, ReachesEveryOperandMadeFromTheDescriptor) {
  const Tensor first = tensor<float>({10});
  const Tensor second = tensor<float>({20});
  Invocation in_place(foreach_sub_scalar_call({first}, tensor<float>({1}), {}));
  in_place.handles[2] = in_place.handles[0];
  in_place.plan_repeatable();
  EXPECT_THAT(aclSetInputTensorAddr(in_place.executor, 0, in_place.descriptor(0), second.data),
              Succeeds());
  EXPECT_THAT(in_place.launch_and_wait(), Succeeds());
  EXPECT_THAT(first, Holds({10}));
  EXPECT_THAT(second, Holds({19}));
}

TEST(Rebinding, SelfRefIsOneOperandThatCountsOnce) {
  const Tensor first = tensor<float>({1});
  const Invocation stranger(zero_call(first));
  Invocation planned(put_call(first, tensor<int64_t>({0}), tensor<float>({10}), true));
  planned.plan_repeatable();
  for (const Setter setter : kSetters) {
    const Tensor other = tensor<float>({2});
    EXPECT_THAT(setter(planned.executor, 0, stranger.descriptor(0), other.data), Succeeds());
    EXPECT_THAT(planned.launch_and_wait(), Succeeds());
    EXPECT_THAT(other, Holds({12}));
  }
  EXPECT_THAT(first, Holds({1}));
  EXPECT_THAT(aclSetTensorAddr(planned.executor, 2, stranger.descriptor(0), first.data),
              Succeeds());
  EXPECT_THAT(aclSetTensorAddr(planned.executor, 3, stranger.descriptor(0), first.data),
              FailsWith(kInvalid, "index"));
  EXPECT_THAT(aclSetOutputTensorAddr(planned.executor, 1, stranger.descriptor(0), first.data),
              FailsWith(kInvalid, "index"));
}

TEST(Rebinding, BindsAOneShotExecutorThatWasPlannedWithoutAddresses) {
  for (size_t op = 0; op < sample_calls().size(); ++op) {
    const Call direct = sample_calls()[op];
    require(run(direct).status);
    Call unbound = sample_calls()[op];
    for (Argument& argument : unbound.arguments) {
      for (Tensor& tensor : argument.tensors) tensor.data = nullptr;
    }
    Invocation late(unbound);
    require(late.plan());
    size_t index = 0;
    for (size_t i = 0; i < unbound.arguments.size(); ++i) {
      const Tensors& tensors = unbound.arguments[i].tensors;
      for (size_t member = 0; member < tensors.size(); ++member) {
        EXPECT_THAT(aclSetTensorAddr(late.executor, index++, late.descriptor(i, member),
                                     tensors[member].buffer->data()),
                    Succeeds());
      }
    }
    EXPECT_THAT(late.launch_and_wait(), Succeeds());
    EXPECT_THAT(unbound.last_output(), HoldsBytes(direct.last_output().bytes())) << direct;
  }
}

TEST(Rebinding, KeepsTheOffsetAndChecksEachNewAddress) {
  const Tensor other = tensor<float>({1, 2, 3, 4});
  Invocation planned(zero_call(noise(ACL_FLOAT, {3}).slice(1, 1)));
  planned.plan_repeatable();
  const auto launch_at = [&](void* address) {
    require(aclSetTensorAddr(planned.executor, 0, planned.descriptor(0), address));
    return planned.launch_and_wait();
  };
  EXPECT_THAT(launch_at(nullptr), FailsWith(kNull, "selfRef"));
  EXPECT_THAT(launch_at(other.at_byte(1)), FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(launch_at(other.at_byte(4)), Succeeds());
  EXPECT_THAT(other, Holds({1, 2, 0, 4}));
}

TEST(Rebinding, FindsOverlapThatTheNewAddressMakes) {
  const Tensor x = counting(ACL_FLOAT, {4});
  Invocation planned(foreach_copy_call({x.view({4}, {-1}, 3)}, {noise(ACL_FLOAT, {4})}));
  planned.plan_repeatable();
  require(planned.launch_and_wait());
  require(aclSetOutputTensorAddr(planned.executor, 0, planned.descriptor(1), x.data));
  EXPECT_THAT(planned.launch_and_wait(), Succeeds());
  EXPECT_THAT(x, Holds({3, 2, 1, 0}));
}

TEST(Rebinding, DoesNotChangeALaunchThatIsAlreadyQueued) {
  Subtraction s;
  require(s.planned.launch());
  require(s.set(aclSetOutputTensorAddr, 0));
  EXPECT_THAT(s.result(), Holds({9, 19, 29, 9}));
}

TEST(Rebinding, ChangingADescriptorDoesNotReachTheExecutor) {
  Subtraction s;
  require(aclSetRawTensorAddr(s.planned.descriptor(0, 0), s.spare.data));
  const int64_t none = 0;
  require(aclInitTensor(s.planned.descriptor(0, 1), &none, 1, ACL_INT8, nullptr, 0, ACL_FORMAT_ND,
                        &none, 1, s.spare.data));
  EXPECT_THAT(s.result(), IsUnchanged());
}

}  // namespace
}  // namespace openaclnn::test
