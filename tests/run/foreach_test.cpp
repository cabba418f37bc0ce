// What the Foreach operators do only through openaclnnRun.

#include "run/harness.h"

namespace openaclnn::test::one_call {
namespace {

using Halves = std::vector<uint16_t>;
using Ints = std::vector<int32_t>;

class MixedLists : public testing::Test {
 protected:
  Given all() { return list({host(first), host(whole, ACL_INT32), host(last)}); }

  void expect_contents(const Floats& of_first, const Ints& of_whole, const Floats& of_last) {
    EXPECT_EQ(first, of_first);
    EXPECT_EQ(whole, of_whole);
    EXPECT_EQ(last, of_last);
  }
  void expect_untouched() { expect_contents({1, 2}, {3}, {4}); }

  Floats first = {1, 2};
  Ints whole = {3};
  Floats last = {4};
};

TEST_F(MixedLists, TakeOneNumber) {
  EXPECT_THAT(run("ForeachMulScalarV2", {all(), 2, all()}), Succeeds());
  expect_contents({2, 4}, {6}, {8});
}

TEST_F(MixedLists, TakeAListOfNumbers) {
  EXPECT_THAT(
      run("ForeachAddScalarList", {all(), numbers({real(0.5), integer(10), real(-1)}), all()}),
      Succeeds());
  expect_contents({1.5, 2.5}, {13}, {3});
}

TEST_F(MixedLists, TakeATensorWithANumberForEachMember) {
  Floats factors = {3, 0, 2, 0, 1};
  EXPECT_THAT(run("ForeachAddcmulScalarList",
                  {all(), all(), all(), host(factors).view({3}, {-2}, 4), all()}),
              Succeeds());
  expect_contents({2, 6}, {21}, {52});
}

TEST_F(MixedLists, TakeANumberThatAStreamHasYetToWrite) {
  Integers one = {1};
  const Buffer factor(host(one), sizeof(int64_t));
  const Stream stream;
  EXPECT_THAT(run("InplaceFillScalar", {factor, 3}, stream), Succeeds());
  EXPECT_THAT(run("ForeachMulScalar", {all(), factor, all()}, stream), Succeeds());
  expect_contents({3, 6}, {9}, {12});
}

TEST_F(MixedLists, ReadANumberBeforeTheyOverwriteIt) {
  EXPECT_THAT(run("ForeachMulScalar", {all(), host(whole, ACL_INT32), all()}), Succeeds());
  expect_contents({3, 6}, {9}, {12});
}

TEST_F(MixedLists, WriteNothingIfALaterMemberIsRefused) {
  EXPECT_THAT(run("ForeachMulScalarV2", {all(), 0.5, all()}),
              FailsWith(kInvalid, "member 1 of the lists"));
  EXPECT_THAT(
      run("ForeachNeg", {all(), list({host(first), host(whole, ACL_INT32), host(last).view({0})})}),
      FailsWith(on_cpu() ? kTiling : kInvalid, "member 2 of the lists"));
  expect_untouched();
}

TEST_F(MixedLists, WriteNothingIfANumberInATensorSuitsOnlyTheFirst) {
  Floats half = {0.5};
  const Buffer half_in_buffer(half);
  for (const Array& alpha : {host(half), half_in_buffer.view({1})})
    EXPECT_THAT(run("ForeachAddList", {all(), all(), alpha, all()}),
                FailsWith(kInvalid, "must be an integer"));
  expect_untouched();
}

TEST_F(MixedLists, NeedEqualLengths) {
  Floats two = {1, 2};
  EXPECT_THAT(run("ForeachNeg", {all(), list({host(first), host(whole, ACL_INT32)})}),
              FailsWith(kInvalid, "out has 2 members, but needs as many as the first list, 3"));
  EXPECT_THAT(run("ForeachAddScalarList", {all(), numbers({integer(1)}), all()}),
              FailsWith(kInvalid, "scalars has 1 members"));
  EXPECT_THAT(run("ForeachMulScalar", {all(), host(two), all()}),
              FailsWith(kInvalid, "scalar has shape [2], but needs [1]"));
  expect_untouched();
}

TEST_F(MixedLists, HaveTheirOutputsInferred) {
  std::vector<openaclnnForm> forms(3);
  Invocation negate("ForeachNeg", {all(), {}});
  negate[1] = {nullptr, nullptr, nullptr, forms.size(), forms.data()};
  EXPECT_THAT(negate.infer(), Succeeds());
  EXPECT_EQ(shape_of(forms[0]), Integers{2});
  EXPECT_EQ(forms[1].dtype, ACL_INT32);
  EXPECT_EQ(forms[2].dtype, ACL_FLOAT);
}

TEST_F(MixedLists, AreCopiedWithCastsBetweenFloatingTypes) {
  Halves brains(2);
  Ints copied(1);
  Halves halves(1);
  EXPECT_THAT(run("ForeachCopy", {all(), list({host(brains, ACL_BF16), host(copied, ACL_INT32),
                                               host(halves, ACL_FLOAT16)})}),
              Succeeds());
  EXPECT_EQ(brains, (Halves{0x3F80, 0x4000}));
  EXPECT_EQ(copied, Ints{3});
  EXPECT_EQ(halves, Halves{0x4400});
}

TEST_F(MixedLists, AreNotCopiedWithAnyOtherCast) {
  Floats zeros(2);
  const Array zero = host(zeros).view({1});
  EXPECT_THAT(run("ForeachCopy", {list({host(zeros), zero, zero}), all()}),
              FailsWith(kInvalid, "INT32"));
  expect_untouched();
}

TEST_F(MixedLists, AreCopiedOnlyBetweenEqualShapes) {
  Floats zeros(2);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_BF16}) {
    for (const Integers& shape : {Integers{1}, Integers{2, 1}}) {
      EXPECT_THAT(run("ForeachCopy", {host(zeros).as(dtype).view(shape), host(first)}),
                  FailsWith(kInvalid, "out[0] has shape [2]"));
    }
  }
  expect_untouched();
}

TEST(LongLists, MayLieInManyBuffersAndOnTheHost) {
  constexpr size_t kMembers = 300;
  Floats values(kMembers);
  std::vector<std::unique_ptr<Buffer>> buffers;
  std::vector<Array> on_host;
  std::vector<Array> in_buffers;
  for (size_t i = 0; i < kMembers; ++i) {
    in_buffers.push_back(buffers.emplace_back(new Buffer({static_cast<float>(i)}))->view({1}));
    on_host.push_back(host(values).view({1}, {}, static_cast<int64_t>(i)));
  }
  EXPECT_THAT(run("ForeachCopy", {in_buffers, on_host}), Succeeds());
  for (size_t i = 0; i < kMembers; ++i) ASSERT_EQ(values[i], static_cast<float>(i));
}

}  // namespace
}  // namespace openaclnn::test::one_call
