// The rules that ForeachCopy and ForeachSubScalar share.
#include "support/support.h"

namespace openaclnn::test {
namespace {

struct ForeachOperator {
  const char* name;
  Outcome (*run)(const Tensors& x, const Tensors& out);
  const DTypes& (*types)();
};

std::ostream& operator<<(std::ostream& stream, const ForeachOperator& op) {
  return stream << op.name;
}

Outcome subtract_one(const Tensors& x, const Tensors& out) {
  return foreach_sub_scalar(x, tensor<float>({1}), out);
}

class ForeachRules : public testing::TestWithParam<ForeachOperator> {
 protected:
  static Outcome apply(const Tensors& x, const Tensors& out) { return GetParam().run(x, out); }

  const Tensor x = noise(ACL_FLOAT, {4});
  const Tensor out = noise(ACL_FLOAT, {4});
  const Tensor integers = noise(ACL_INT32, {4});
  const Tensor rank_nine = noise(ACL_FLOAT, {1, 1, 1, 1, 1, 1, 1, 2, 2});
};

INSTANTIATE_TEST_SUITE_P(, ForeachRules,
                         testing::Values(ForeachOperator{"Copy", foreach_copy, copy_types},
                                         ForeachOperator{"SubScalar", subtract_one,
                                                         sub_scalar_types}),
                         testing::PrintToStringParamName());

TEST_P(ForeachRules, RefuseEveryOtherType) {
  for (const aclDataType dtype : types_other_than(GetParam().types())) {
    SCOPED_TRACE(dtype);
    const Tensor bad = noise(dtype, {4});
    EXPECT_THAT(apply({bad}, {noise(dtype, {4})}), FailsWith(kInvalid, "x[0]"));
    // Mixed lists would give another status, so these also show which check comes first.
    EXPECT_THAT(apply({x, bad}, {out, out}), FailsWith(kInvalid, "x[1]"));
    EXPECT_THAT(apply({x, x}, {out, bad}), FailsWith(kInvalid, "out[1]"));
  }
}

TEST_P(ForeachRules, RefuseListsOfDifferentTypes) {
  EXPECT_THAT(apply({x}, {integers}), FailsWith(kInvalid, "x[0]", "out[0]", "INT32"));
}

TEST_P(ForeachRules, RefuseMixedTypesWithinAList) {
  EXPECT_THAT(apply({x, integers}, {out, out}), FailsWith(kTiling, "x[1]", "INT32"));
  EXPECT_THAT(apply({x, x}, {out, integers}), FailsWith(kTiling, "out[1]", "INT32"));
  EXPECT_THAT(apply({x, integers}, {out, integers}), FailsWith(kTiling, "x[1]"));
  EXPECT_THAT(apply({x, noise(ACL_INT32, {0})}, {out, out}), FailsWith(kTiling, "x[1]"));
  EXPECT_THAT(apply({}, {out, integers}), FailsWith(kTiling, "out[1]"));
}

TEST_P(ForeachRules, CompareTheListsBeforeTheirMembers) {
  EXPECT_THAT(apply({x, integers}, {integers, out}), FailsWith(kInvalid, "out[0]"));
}

TEST_P(ForeachRules, RefuseRanksAboveEight) {
  EXPECT_THAT(apply({x, rank_nine}, {out, out}), FailsWith(kTiling, "x[1]", "9", "8"));
  EXPECT_THAT(apply({x, x}, {out, rank_nine}), FailsWith(kTiling, "out[1]", "9", "8"));
}

TEST_P(ForeachRules, RefuseAnOutputThatIsTooSmall) {
  EXPECT_THAT(apply({x, x}, {out, noise(ACL_FLOAT, {3})}), FailsWith(kTiling, "out[1]", "3", "4"));
  EXPECT_THAT(apply({x}, {noise(ACL_FLOAT, {0})}), FailsWith(kTiling, "out[0]"));
}

TEST_P(ForeachRules, CountListPositionsFromZero) {
  Tensors outputs(20, out);
  outputs[17] = out.slice(0, 1);
  EXPECT_THAT(apply(Tensors(20, x), outputs), FailsWith(kTiling, "out[17]", "x[17]"));
}

TEST_P(ForeachRules, ComeAfterTheChecksOfDescriptors) {
  for (const Tensor& malformed :
       {out.shaped({-4}), out.with_format(ACL_FORMAT_FRACTAL_NZ), out.slice(1, 4)}) {
    EXPECT_THAT(apply({rank_nine, x}, {out, malformed}), FailsWith(kInvalid, "out[1]"));
  }
}

TEST_P(ForeachRules, ComeBeforeTheCheckForCoincidingOutputs) {
  EXPECT_THAT(apply({x, x}, {out.view({4}, {0}), out.slice(0, 3)}), FailsWith(kTiling, "out[1]"));
}

}  // namespace
}  // namespace openaclnn::test
