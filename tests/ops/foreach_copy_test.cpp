#include "support/support.h"

namespace openaclnn::test {
namespace {

TEST(ForeachCopy, CopiesEachTensorToItsPartner) {
  const Tensors out = {noise(ACL_FLOAT, {2, 2}), noise(ACL_FLOAT, {3})};
  EXPECT_THAT(foreach_copy({counting(ACL_FLOAT, {2, 2}), tensor<float>({7, 8, 9})}, out),
              Succeeds());
  EXPECT_THAT(out[0], Holds({0, 1, 2, 3}));
  EXPECT_THAT(out[1], Holds({7, 8, 9}));
}

TEST(ForeachCopy, MovesTheBitsOfEveryType) {
  for (const aclDataType dtype : copy_types()) {
    const Tensor x = noise(dtype, {3, 67});
    const Tensor out = noise(dtype, {3, 67});
    const Bytes original = x.bytes();
    EXPECT_THAT(foreach_copy({x}, {out}), Succeeds());
    EXPECT_THAT(out, HoldsBytes(original));
    EXPECT_THAT(x, HoldsBytes(original));
  }
}

TEST(ForeachCopy, KeepsSignallingNansAndNegativeZero) {
  const Tensor x = tensor<uint32_t>({0x7f800001, 0xffa12345, 0x80000000, 1}).as(ACL_FLOAT);
  const Tensor out = noise(ACL_FLOAT, {4});
  EXPECT_THAT(foreach_copy({x.view({2, 2}, {1, 2})}, {out}), Succeeds());
  EXPECT_THAT(out, HoldsExactly<uint32_t>({0x7f800001, 0x80000000, 0xffa12345, 1}));
}

TEST(ForeachCopy, ReadsAnyStrides) {
  const Tensor x = counting(ACL_INT32, {8});
  const Tensors out = {noise(ACL_INT32, {3, 2}), noise(ACL_INT32, {4}), noise(ACL_INT32, {2, 3})};
  EXPECT_THAT(
      foreach_copy({x.view({3, 2}, {1, 3}), x.view({4}, {-2}, 7), x.view({2, 3}, {0, 1}, 4)}, out),
      Succeeds());
  EXPECT_THAT(out[0], Holds({0, 3, 1, 4, 2, 5}));
  EXPECT_THAT(out[1], Holds({7, 5, 3, 1}));
  EXPECT_THAT(out[2], Holds({4, 5, 6, 4, 5, 6}));
}

TEST(ForeachCopy, LeavesTheGapsOfAStridedOutput) {
  const Tensor out = counting(ACL_INT16, {7});
  EXPECT_THAT(foreach_copy({tensor<int16_t>({-1, -2, -3})}, {out.view({3}, {-2}, 5)}), Succeeds());
  EXPECT_THAT(out, Holds({0, -3, 2, -2, 4, -1, 6}));
}

TEST(ForeachCopy, DoesNotCompareShapes) {
  const Tensor x = counting(ACL_FLOAT, {6}).view({2, 3}, {1, 2});
  const Tensor out = noise(ACL_FLOAT, {6});
  EXPECT_THAT(foreach_copy({x}, {out.view({3, 2}, {1, 3})}), Succeeds());
  EXPECT_THAT(out, Holds({0, 4, 3, 2, 1, 5}));
}

TEST(ForeachCopy, FillsTheFirstRowMajorPositionsOfALargerOutput) {
  const Tensor x = tensor<float>({-1, -2, -3, -4});
  const Tensors out = {counting(ACL_FLOAT, {2, 3}), counting(ACL_FLOAT, {6}).view({2, 3}, {1, 2})};
  EXPECT_THAT(foreach_copy({x, x}, out), Succeeds());
  EXPECT_THAT(out[0], Holds({-1, -2, -3, -4, 4, 5}));
  EXPECT_THAT(out[1], Holds({-1, -4, -2, 3, -3, 5}));
}

TEST(ForeachCopy, TakesRanksZeroToEight) {
  for (size_t rank = 0; rank <= 8; ++rank) {
    const Tensor x = noise(ACL_UINT8, Dims(rank, 2));
    const Tensor out = noise(ACL_UINT8, Dims(rank, 2));
    EXPECT_THAT(foreach_copy({x}, {out}), Succeeds());
    EXPECT_THAT(out, HoldsBytes(x.bytes()));
  }
}

TEST(ForeachCopy, SkipsEmptyTensors) {
  const Tensor empty = noise(ACL_FLOAT, {2, 0});
  const Tensors out = {empty, tensor<float>({5}), tensor<float>({6})};
  EXPECT_THAT(foreach_copy({empty, empty, tensor<float>({1})}, out), Succeeds());
  EXPECT_THAT(out[1], Holds({5}));
  EXPECT_THAT(out[2], Holds({1}));
}

TEST(ForeachCopy, AcceptsTwoEmptyLists) { EXPECT_THAT(foreach_copy({}, {}), Succeeds()); }

// The vendor's kernel stops at 256.
TEST(ForeachCopy, HasNoLimitOnTheLengthOfLists) {
  const Tensor source = counting(ACL_INT32, {600});
  const Tensor target = noise(ACL_INT32, {600});
  Tensors x;
  Tensors out;
  for (int64_t i = 0; i < 600; ++i) {
    x.push_back(source.slice(i, 1));
    out.push_back(target.slice(i, 1));
  }
  EXPECT_THAT(foreach_copy(x, out), Succeeds());
  EXPECT_THAT(target, HoldsBytes(source.bytes()));
}

TEST(ForeachCopy, RefusesListsOfDifferentLengths) {
  const Tensor x = noise(ACL_FLOAT, {2});
  const Tensor out = noise(ACL_FLOAT, {2});
  EXPECT_THAT(foreach_copy({x, x, x}, {out}), FailsWith(kInvalid, "x", "out", "3"));
  EXPECT_THAT(foreach_copy({}, {out}), FailsWith(kInvalid, "x", "out"));
  EXPECT_THAT(foreach_copy({x}, {}), FailsWith(kInvalid, "x", "out"));
}

TEST(ForeachCopy, ComparesLengthsAfterTypesAndBeforeRanksAndSizes) {
  const Tensor one = noise(ACL_FLOAT, {1});
  EXPECT_THAT(foreach_copy({one, noise(ACL_INT32, {1})}, {one}), FailsWith(kTiling, "x[1]"));
  EXPECT_THAT(foreach_copy({one.shaped(Dims(9, 1)), one}, {one}), FailsWith(kInvalid));
  EXPECT_THAT(foreach_copy({noise(ACL_FLOAT, {2}), one}, {one}), FailsWith(kInvalid));
}

}  // namespace
}  // namespace openaclnn::test
