// OPENACLNN_SOC: phase one refuses what the named product lacks.
#include "support/support.h"

namespace openaclnn::test {
namespace {

// What a product lacks of each operator's types. Lacking all of them is lacking the operator.
struct Gaps {
  DTypes copy;
  DTypes sub_scalar;
  DTypes put;
  DTypes stack;
  DTypes zero;
};

DTypes small_floats_and(DTypes types) {
  types.insert(types.end(), {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN, ACL_HIFLOAT8, ACL_FLOAT4_E1M2,
                             ACL_FLOAT4_E2M1});
  return types;
}

Tensor unbound(aclDataType dtype, const Dims& shape = {1}) {
  return borrowed(nullptr, dtype, shape);
}

void expect_gaps(const std::string& soc, const Gaps& gaps) {
  const auto verdict = [&](const DTypes& lacking, aclDataType dtype) {
    return contains(lacking, dtype) ? FailsWith(kInvalid, soc) : Succeeds();
  };
  for (const aclDataType dtype : copy_types()) {
    EXPECT_THAT(plan(foreach_copy_call({unbound(dtype)}, {unbound(dtype)})),
                verdict(gaps.copy, dtype))
        << name_of(dtype);
  }
  for (const aclDataType dtype : sub_scalar_types()) {
    const Tensor scalar = unbound(dtype == ACL_BF16 ? ACL_FLOAT : dtype);
    EXPECT_THAT(plan(foreach_sub_scalar_call({unbound(dtype)}, scalar, {unbound(dtype)})),
                verdict(gaps.sub_scalar, dtype))
        << name_of(dtype);
  }
  for (const aclDataType dtype : put_types()) {
    EXPECT_THAT(plan(put_call(unbound(dtype), unbound(ACL_INT64), unbound(dtype))),
                verdict(gaps.put, dtype))
        << name_of(dtype);
  }
  for (const aclDataType dtype : stack_types()) {
    EXPECT_THAT(plan(stack_call({unbound(dtype)}, 0, unbound(ACL_COMPLEX128, {1, 1}))),
                verdict(gaps.stack, dtype))
        << name_of(dtype);
    EXPECT_THAT(plan(stack_call({unbound(ACL_BOOL)}, 0, unbound(dtype, {1, 1}))),
                verdict(gaps.stack, dtype))
        << "into " << name_of(dtype);
  }
  for (const aclDataType dtype : zero_types()) {
    EXPECT_THAT(plan(zero_call(unbound(dtype))), verdict(gaps.zero, dtype)) << name_of(dtype);
  }
  EXPECT_THAT(plan(foreach_copy_call({}, {})), verdict(gaps.copy, ACL_FLOAT));
  EXPECT_THAT(plan(zero_call(unbound(ACL_UINT32))), FailsWith(kInvalid));
}

void expect_family(const std::vector<std::string>& names, const Gaps& gaps) {
  for (const std::string& soc : names) {
    in_fresh_process({"OPENACLNN_SOC=" + soc}, [&] {
      EXPECT_THAT(aclInit(nullptr), Succeeds());
      EXPECT_EQ(aclrtGetSocName(), soc);
      EXPECT_FALSE(openaclnnIsStrict());
      expect_gaps(soc, gaps);
    });
  }
}

TEST(Soc, AtlasTrainingAndInference) {
  expect_family({"Ascend910A", "Ascend910B", "Ascend910ProA", "Ascend910ProB", "Ascend910PremiumA",
                 "Ascend310P1", "Ascend310P3", "Ascend310P5", "Ascend310P7"},
                {copy_types(),
                 sub_scalar_types(),
                 {ACL_BF16, ACL_COMPLEX64, ACL_COMPLEX128},
                 {ACL_BF16},
                 small_floats_and({ACL_BF16})});
}

TEST(Soc, Atlas200IAnd500A2) {
  expect_family({"Ascend310B1", "Ascend310B2", "Ascend310B3", "Ascend310B4"},
                {copy_types(), sub_scalar_types(), put_types(), stack_types(), zero_types()});
}

TEST(Soc, AtlasA2AndA3) {
  expect_family({"Ascend910B1", "Ascend910B2", "Ascend910B2C", "Ascend910B3", "Ascend910B4",
                 "Ascend910B4-1", "Ascend910_9362", "Ascend910_9363", "Ascend910_9372",
                 "Ascend910_9381", "Ascend910_9382", "Ascend910_9391", "Ascend910_9392"},
                {{}, {}, {}, {}, small_floats_and({})});
}

TEST(Soc, Ascend950WithAnySuffix) {
  expect_family({"Ascend950PR_9599", "Ascend950DT_95A1", "Ascend950PR_future"},
                {{}, sub_scalar_types(), {}, {}, {}});
}

TEST(Soc, WithoutAProfileNothingIsLacking) {
  in_fresh_process({}, [] {
    EXPECT_STREQ(aclrtGetSocName(), "CPU");
    expect_gaps("CPU", {});
  });
}

TEST(Soc, ItsRefusalIsPartOfTheTypeCheck) {
  in_fresh_process({"OPENACLNN_SOC=Ascend910A"}, [] {
    const Tensor x = unbound(ACL_FLOAT);
    Tensor null = x;
    null.is_null = true;
    EXPECT_THAT(plan(foreach_copy_call({x}, {null})), FailsWith(kNull, "out[0]"));
    EXPECT_THAT(plan(foreach_copy_call({x}, {unbound(ACL_FLOAT, {0})})),
                FailsWith(kInvalid, "Ascend910A"));
    EXPECT_THAT(plan(stack_call({x, unbound(ACL_BF16)}, 0, unbound(ACL_FLOAT, {2, 1}))),
                FailsWith(kInvalid, "tensors[1]", "BF16", "Ascend910A"));
  });
}

}  // namespace
}  // namespace openaclnn::test
