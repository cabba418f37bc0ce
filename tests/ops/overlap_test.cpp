// Operands may share memory: the result is as if the inputs were read before the first write.
#include "support/support.h"

namespace openaclnn::test {
namespace {

TEST(Overlap, CopyOntoItself) {
  const Tensor x = counting(ACL_FLOAT, {3});
  EXPECT_THAT(foreach_copy({x}, {x}), Succeeds());
  EXPECT_THAT(x, Holds({0, 1, 2}));
}

TEST(Overlap, CopyShiftsInEitherDirection) {
  const Tensor x = counting(ACL_FLOAT, {5});
  EXPECT_THAT(foreach_copy({x.slice(0, 4)}, {x.slice(1, 4)}), Succeeds());
  EXPECT_THAT(x, Holds({0, 0, 1, 2, 3}));
  EXPECT_THAT(foreach_copy({x.slice(2, 3)}, {x.slice(0, 3)}), Succeeds());
  EXPECT_THAT(x, Holds({1, 2, 3, 2, 3}));
}

TEST(Overlap, CopyTransposesAndReversesInPlace) {
  const Tensor x = counting(ACL_INT16, {3, 3});
  EXPECT_THAT(foreach_copy({x.view({3, 3}, {1, 3})}, {x}), Succeeds());
  EXPECT_THAT(x, Holds({0, 3, 6, 1, 4, 7, 2, 5, 8}));
  EXPECT_THAT(foreach_copy({x}, {x.view({9}, {-1}, 8)}), Succeeds());
  EXPECT_THAT(x, Holds({8, 5, 2, 7, 4, 1, 6, 3, 0}));
}

TEST(Overlap, IsFoundBetweenDifferentDataPointers) {
  const Tensor x = counting(ACL_INT32, {5});
  const Tensor every_other = x.view({2}, {2});
  EXPECT_THAT(foreach_copy({every_other}, {every_other.with_data(x.at_byte(8))}), Succeeds());
  EXPECT_THAT(x, Holds({0, 1, 0, 3, 2}));
}

TEST(Overlap, PairsApplyInListOrder) {
  const Tensor a = tensor<float>({1});
  const Tensor b = tensor<float>({2});
  const Tensor c = tensor<float>({3});
  EXPECT_THAT(foreach_copy({b, a}, {c, b}), Succeeds());
  EXPECT_THAT(b, Holds({1}));
  EXPECT_THAT(c, Holds({2}));
  EXPECT_THAT(foreach_sub_scalar({a, b}, tensor<float>({10}), {b, c}), Succeeds());
  EXPECT_THAT(b, Holds({-9}));
  EXPECT_THAT(c, Holds({-19}));
}

TEST(Overlap, TheLastPairWinsASharedOutput) {
  const Tensor out = noise(ACL_FLOAT, {3});
  EXPECT_THAT(foreach_copy({tensor<float>({1, 2}), tensor<float>({3, 4})},
                           {out.slice(1, 2), out.slice(0, 2)}),
              Succeeds());
  EXPECT_THAT(out, Holds({3, 4, 2}));
}

TEST(Overlap, SubScalarWorksInPlaceWithOneListForBoth) {
  const Tensors x = {counting(ACL_FLOAT, {3}), counting(ACL_FLOAT, {2}, 10)};
  Invocation invocation(foreach_sub_scalar_call(x, tensor<float>({1}), {}));
  invocation.handles[2] = invocation.handles[0];
  require(invocation.plan());
  EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
  EXPECT_THAT(x[0], Holds({-1, 0, 1}));
  EXPECT_THAT(x[1], Holds({9, 10}));
}

TEST(Overlap, SubScalarAppliesTwiceToATensorListedTwice) {
  const Tensor x = tensor<int32_t>({10, 20});
  EXPECT_THAT(foreach_sub_scalar({x, x}, tensor<int32_t>({1}), {x, x}), Succeeds());
  EXPECT_THAT(x, Holds({8, 18}));
}

TEST(Overlap, SubScalarReadsAShiftedOrBroadcastInputFirst) {
  const Tensor x = tensor<float>({10, 20, 30, 40});
  EXPECT_THAT(foreach_sub_scalar({x.slice(0, 3)}, tensor<float>({1}), {x.slice(1, 3)}), Succeeds());
  EXPECT_THAT(x, Holds({10, 9, 19, 29}));
  EXPECT_THAT(foreach_sub_scalar({x.view({4}, {0})}, tensor<float>({1}), {x}), Succeeds());
  EXPECT_THAT(x, Holds({9, 9, 9, 9}));
}

TEST(Overlap, SubScalarReadsTheScalarOnce) {
  const Tensors x = {tensor<float>({3, 10}), tensor<float>({20})};
  EXPECT_THAT(foreach_sub_scalar(x, x[0].slice(0, 1), x), Succeeds());
  EXPECT_THAT(x[0], Holds({0, 7}));
  EXPECT_THAT(x[1], Holds({17}));
}

TEST(Overlap, PutReadsItsSourceFirst) {
  const Tensor self = tensor<float>({1, 2, 3});
  const Tensor rotation = tensor<int64_t>({1, 2, 0});
  EXPECT_THAT(put(self, rotation, self), Succeeds());
  EXPECT_THAT(self, Holds({3, 1, 2}));
  EXPECT_THAT(put(self, rotation, self, true), Succeeds());
  EXPECT_THAT(self, Holds({5, 4, 3}));
}

// Were it read late, the values written would become indices that no check has seen.
TEST(Overlap, PutReadsItsIndicesFirst) {
  const Tensor self = tensor<int64_t>({1, 2, 0});
  EXPECT_THAT(put(self, self, tensor<int64_t>({1000, 2000, 3000})), Succeeds());
  EXPECT_THAT(self, Holds({3000, 1000, 2000}));
}

TEST(Overlap, StackReadsAllItsInputsFirst) {
  const Tensor out = counting(ACL_FLOAT, {2, 2});
  EXPECT_THAT(stack({out.slice(2, 2), out.slice(0, 2)}, 0, out), Succeeds());
  EXPECT_THAT(out, Holds({2, 3, 0, 1}));
  EXPECT_THAT(stack({out.slice(0, 2), out.slice(2, 2)}, 1, out), Succeeds());
  EXPECT_THAT(out, Holds({2, 0, 3, 1}));
}

TEST(Overlap, StackReadsAnInputFromAnotherInputsPlace) {
  const Tensor out = counting(ACL_FLOAT, {2, 2});
  EXPECT_THAT(stack({tensor<float>({8, 9}), out.slice(0, 2)}, 0, out), Succeeds());
  EXPECT_THAT(out, Holds({8, 9, 0, 1}));
}

TEST(Overlap, StackWidensInPlace) {
  const Tensor bytes = counting(ACL_UINT8, {16}, 1);
  const Tensor out = bytes.as(ACL_INT32).shaped({1, 4});
  EXPECT_THAT(stack({bytes.slice(0, 4)}, 0, out), Succeeds());
  EXPECT_THAT(out, Holds({1, 2, 3, 4}));
}

}  // namespace
}  // namespace openaclnn::test
