#include <cmath>

#include "support/support.h"

namespace openaclnn::test {
namespace {

aclDataType scalar_type_for(aclDataType dtype) { return dtype == ACL_BF16 ? ACL_FLOAT : dtype; }

Tensor difference(const Tensor& x, const Tensor& scalar) {
  const Tensor out = noise(x.dtype, x.shape);
  EXPECT_THAT(foreach_sub_scalar({x}, scalar, {out}), Succeeds());
  return out;
}

TEST(ForeachSubScalar, SubtractsFromEveryTensorInEveryType) {
  for (const aclDataType dtype : sub_scalar_types()) {
    const Tensors x = {counting(dtype, {2, 2}), tensor(dtype, {10, -20, 30})};
    const Tensors out = {noise(dtype, {2, 2}), noise(dtype, {3})};
    EXPECT_THAT(foreach_sub_scalar(x, tensor(scalar_type_for(dtype), {2}), out), Succeeds());
    EXPECT_THAT(out[0], Holds({-2, -1, 0, 1}));
    EXPECT_THAT(out[1], Holds({8, -22, 28}));
    EXPECT_THAT(x[1], Holds({10, -20, 30}));
  }
}

TEST(ForeachSubScalar, WrapsIntegers) {
  EXPECT_THAT(difference(tensor<int32_t>({INT32_MIN, 0}), tensor<int32_t>({1})),
              Holds({INT32_MAX, -1}));
  EXPECT_THAT(difference(tensor<int32_t>({0, INT32_MAX}), tensor<int32_t>({INT32_MIN})),
              Holds({INT32_MIN, -1}));
}

TEST(ForeachSubScalar, FollowsIeeeForInfinitiesNansAndZeros) {
  const Tensor x = tensor<float>({INFINITY, -INFINITY, NAN, -0.0F, 0});
  EXPECT_THAT(difference(x, tensor<float>({0})), Holds({INFINITY, -INFINITY, NAN, -0.0, 0}));
  EXPECT_THAT(difference(x, tensor<float>({INFINITY})),
              Holds({NAN, -INFINITY, NAN, -INFINITY, -INFINITY}));
}

TEST(ForeachSubScalar, RoundsHalvesToNearestEven) {
  EXPECT_THAT(difference(tensor(ACL_FLOAT16, {2048, 2050}), tensor(ACL_FLOAT16, {-1})),
              Holds({2048, 2052}));
  EXPECT_THAT(difference(tensor(ACL_BF16, {256, 258}), tensor<float>({-1})), Holds({256, 260}));
}

TEST(ForeachSubScalar, DoesNotRoundTheScalarToBf16) {
  EXPECT_THAT(difference(tensor(ACL_BF16, {1}), tensor<float>({1 + 0x1p-10F})), Holds({-0x1p-10}));
}

TEST(ForeachSubScalar, TakesAScalarOfAnyRankAndOffset) {
  const Tensor x = tensor<float>({10, 20});
  const Tensor scalars = tensor<float>({1, 2, 3});
  EXPECT_THAT(difference(x, scalars.shaped({})), Holds({9, 19}));
  EXPECT_THAT(difference(x, scalars.view({}, {}, 1)), Holds({8, 18}));
  EXPECT_THAT(difference(x, scalars.view(Dims(8, 1), Dims(8, 5), 2)), Holds({7, 17}));
}

TEST(ForeachSubScalar, ReadsAndWritesAnyStrides) {
  const Tensor x = counting(ACL_FLOAT, {6}, 10);
  const Tensors out = {counting(ACL_FLOAT, {8}), noise(ACL_FLOAT, {2, 2})};
  EXPECT_THAT(foreach_sub_scalar({x.view({2, 2}, {1, 3}), x.view({2, 2}, {-1, 0}, 5)},
                                 tensor<float>({0.5}), {out[0].view({4}, {-2}, 7), out[1]}),
              Succeeds());
  EXPECT_THAT(out[0], Holds({0, 13.5, 2, 10.5, 4, 12.5, 6, 9.5}));
  EXPECT_THAT(out[1], Holds({14.5, 14.5, 13.5, 13.5}));
}

TEST(ForeachSubScalar, LeavesTheRestOfALargerOutput) {
  const Tensor out = counting(ACL_INT32, {2, 3});
  EXPECT_THAT(foreach_sub_scalar({counting(ACL_INT32, {4}, 20)}, tensor<int32_t>({10}), {out}),
              Succeeds());
  EXPECT_THAT(out, Holds({10, 11, 12, 13, 4, 5}));
}

TEST(ForeachSubScalar, TakesRanksZeroAndEight) {
  EXPECT_THAT(difference(counting(ACL_FLOAT, {}), tensor<float>({1})), Holds({-1}));
  EXPECT_THAT(difference(counting(ACL_FLOAT, {2, 1, 1, 1, 1, 1, 1, 2}), tensor<float>({1})),
              Holds({-1, 0, 1, 2}));
}

TEST(ForeachSubScalar, SkipsEmptyTensors) {
  const Tensor empty = noise(ACL_FLOAT, {0, 3});
  const Tensor out = tensor<float>({0});
  EXPECT_THAT(foreach_sub_scalar({empty, tensor<float>({5})}, tensor<float>({1}), {empty, out}),
              Succeeds());
  EXPECT_THAT(out, Holds({4}));
}

TEST(ForeachSubScalar, AcceptsTwoEmptyListsButStillChecksTheScalar) {
  EXPECT_THAT(foreach_sub_scalar({}, tensor<int32_t>({1}), {}), Succeeds());
  EXPECT_THAT(foreach_sub_scalar({}, tensor<double>({1}), {}), FailsWith(kInvalid, "scalar"));
  EXPECT_THAT(foreach_sub_scalar({}, tensor<float>({1, 2}), {}), FailsWith(kTiling, "scalar"));
}

// The vendor's operator refuses more than 256.
TEST(ForeachSubScalar, HasNoLimitOnTheLengthOfLists) {
  const Tensor values = counting(ACL_INT32, {600}, 5);
  Tensors x;
  for (int64_t i = 0; i < 600; ++i) x.push_back(values.slice(i, 1));
  EXPECT_THAT(foreach_sub_scalar(x, tensor<int32_t>({5}), x), Succeeds());
  EXPECT_THAT(values, HoldsBytes(counting(ACL_INT32, {600}).bytes()));
}

TEST(ForeachSubScalar, RefusesEveryScalarTypeButTheOneThatSuitsX) {
  for (const aclDataType dtype : sub_scalar_types()) {
    for (const aclDataType other : types_other_than({scalar_type_for(dtype)})) {
      EXPECT_THAT(foreach_sub_scalar({noise(dtype, {2})}, noise(other, {1}), {noise(dtype, {2})}),
                  FailsWith(kInvalid, "scalar"))
          << name_of(dtype) << " minus " << name_of(other);
    }
  }
}

TEST(ForeachSubScalar, RefusesABf16ScalarWithEmptyListsToo) {
  EXPECT_THAT(foreach_sub_scalar({}, noise(ACL_BF16, {1}), {}), FailsWith(kInvalid, "scalar"));
}

TEST(ForeachSubScalar, ChecksTheScalarsTypeBeforeTheMembersOfLists) {
  const Tensors mixed = {noise(ACL_FLOAT, {2}), noise(ACL_INT32, {2})};
  EXPECT_THAT(foreach_sub_scalar(mixed, noise(ACL_INT32, {2}), mixed),
              FailsWith(kInvalid, "scalar"));
}

TEST(ForeachSubScalar, RefusesListsOfDifferentLengths) {
  const Tensor x = noise(ACL_FLOAT, {2});
  const Tensor one = tensor<float>({1});
  EXPECT_THAT(foreach_sub_scalar({x, x, x}, one, {x}), FailsWith(kTiling, "x", "out", "3"));
  EXPECT_THAT(foreach_sub_scalar({x}, one, {}), FailsWith(kTiling, "x", "out"));
  EXPECT_THAT(foreach_sub_scalar({}, one, {noise(ACL_INT32, {2})}), FailsWith(kTiling, "x", "out"));
}

TEST(ForeachSubScalar, RefusesAScalarThatIsNotOneElement) {
  const Tensors x = {noise(ACL_FLOAT, {2})};
  EXPECT_THAT(foreach_sub_scalar(x, noise(ACL_FLOAT, {0}), x), FailsWith(kTiling, "scalar", "0"));
  EXPECT_THAT(foreach_sub_scalar(x, noise(ACL_FLOAT, {2}), x), FailsWith(kTiling, "scalar", "2"));
  EXPECT_THAT(foreach_sub_scalar(x, noise(ACL_FLOAT, {1}).view({3}, {0}), x),
              FailsWith(kTiling, "scalar", "3"));
}

TEST(ForeachSubScalar, RefusesAScalarOfRankNine) {
  const Tensors x = {noise(ACL_FLOAT, {2})};
  EXPECT_THAT(foreach_sub_scalar(x, noise(ACL_FLOAT, Dims(9, 1)), x),
              FailsWith(kTiling, "scalar", "9"));
}

}  // namespace
}  // namespace openaclnn::test
