#include "support/support.h"

namespace openaclnn::test {
namespace {

Tensor ones(aclDataType dtype, size_t bytes) { return tensor_of_bytes(dtype, Bytes(bytes, 0xff)); }

TEST(Zero, ClearsEveryBitOfEveryType) {
  for (const aclDataType dtype : zero_types()) {
    const Tensor self = noise(dtype, {2, 35});
    EXPECT_THAT(zero(self), Succeeds());
    EXPECT_THAT(self, HoldsBytes(Bytes(self.bytes().size())));
  }
}

TEST(Zero, LeavesTheGapsOfAViewOfEveryType) {
  for (const aclDataType dtype : zero_types()) {
    if (bits_of(dtype) < 8) continue;
    const Tensor self = noise(dtype, {24}).view({3, 2}, {-8, 3}, 17);
    const Bytes expected = self.bytes_with(Bytes(self.elements().size()));
    EXPECT_THAT(zero(self), Succeeds());
    EXPECT_THAT(self, HoldsBytes(expected));
  }
}

TEST(Zero, TakesAnyRankThatADescriptorHolds) {
  for (const size_t rank : {0U, 8U, 9U, 25U}) {
    const Tensor self = tensor<float>({1, 2, 3});
    EXPECT_THAT(zero(self.view(Dims(rank, 1), Dims(rank, 7), 1)), Succeeds());
    EXPECT_THAT(self, Holds({1, 0, 3}));
  }
}

TEST(Zero, WalksMoreThanEightAxesThatCannotBeMerged) {
  Dims strides = {1};
  while (strides.size() < 10) strides.push_back(strides.back() * 2 + 1);
  const Tensor self = noise(ACL_UINT8, {2048}).view(Dims(10, 2), strides);
  const Bytes expected = self.bytes_with(Bytes(1024));
  EXPECT_THAT(zero(self), Succeeds());
  EXPECT_THAT(self, HoldsBytes(expected));
}

TEST(Zero, DoesNothingToAnEmptyView) {
  const Tensor self = tensor<float>({1, 2});
  EXPECT_THAT(zero(self.shaped({2, 0})), Succeeds());
  EXPECT_THAT(zero(self.view({INT64_MAX, INT64_MAX, 0}, {1, 1, 1})), Succeeds());
  EXPECT_THAT(self, Holds({1, 2}));
}

TEST(Zero, IgnoresTheStrideOfAnAxisOfOne) {
  const Tensor self = counting(ACL_INT32, {3}, 1);
  EXPECT_THAT(zero(self.view({1, 2}, {INT64_MAX, 2})), Succeeds());
  EXPECT_THAT(self, Holds({0, 2, 0}));
}

TEST(Zero, TakesElementsThatCoincide) {
  const Tensor self = counting(ACL_INT32, {7}, 1);
  EXPECT_THAT(zero(self.view({2, 2}, {2, 2}, 1)), Succeeds());
  EXPECT_THAT(self, Holds({1, 0, 3, 0, 5, 0, 7}));
}

// So many elements would take more bytes than an int64 holds.
TEST(Zero, IgnoresAxesOfStrideZero) {
  const Tensor self = tensor<float>({1, 2, 3});
  EXPECT_THAT(zero(self.view({int64_t{1} << 61, 2}, {0, 1})), Succeeds());
  EXPECT_THAT(self, Holds({0, 0, 3}));
}

TEST(Zero, RefusesOnlyHugeViewsWithMoreElementsThanTheySpan) {
  const auto plan_view = [](const Dims& shape, const Dims& strides) {
    return plan(zero_call(borrowed(nullptr, ACL_UINT8, {int64_t{1} << 40}).view(shape, strides)));
  };
  EXPECT_THAT(plan_view({1 << 16, 1 << 16}, {1, 1}), Succeeds());
  EXPECT_THAT(plan_view({1 << 16, 9, 1 << 16}, {1, 0, 1}), Succeeds());
  EXPECT_THAT(plan_view({1 << 16, (1 << 16) + 1}, {1, 1}), FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(plan_view({1 << 17, 1 << 17}, {1 << 17, 1}), Succeeds());
  EXPECT_THAT(plan_view({1 << 17, 1 << 17}, {(1 << 17) - 1, 1}), FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(plan_view({1 << 17, 1 << 17}, {1 << 17, 2}), Succeeds());
}

TEST(Zero, ClearsOnlyTheNibblesOfA4BitView) {
  const auto cleared = [](aclDataType dtype, const Dims& shape, const Dims& strides,
                          int64_t offset) {
    const Tensor self = ones(dtype, 4);
    EXPECT_THAT(zero(self.view(shape, strides, offset)), Succeeds());
    return self;
  };
  for (const aclDataType dtype : {ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2}) {
    EXPECT_THAT(cleared(dtype, {1}, {1}, 0), HoldsBytes({0xf0, 0xff, 0xff, 0xff}));
    EXPECT_THAT(cleared(dtype, {}, {}, 7), HoldsBytes({0xff, 0xff, 0xff, 0x0f}));
    EXPECT_THAT(cleared(dtype, {3}, {1}, 2), HoldsBytes({0xff, 0x00, 0xf0, 0xff}));
    EXPECT_THAT(cleared(dtype, {4}, {1}, 1), HoldsBytes({0x0f, 0x00, 0xf0, 0xff}));
    EXPECT_THAT(cleared(dtype, {4}, {2}, 0), HoldsBytes({0xf0, 0xf0, 0xf0, 0xf0}));
    EXPECT_THAT(cleared(dtype, {3}, {-3}, 7), HoldsBytes({0x0f, 0xff, 0xf0, 0x0f}));
    EXPECT_THAT(cleared(dtype, {2, 2}, {5, 1}, 0), HoldsBytes({0x00, 0xff, 0x0f, 0xf0}));
  }
}

TEST(Zero, CountsTheStorageOfA4BitViewInNibbles) {
  const Tensor self = ones(ACL_FLOAT4_E2M1, 2).with_storage_dims({3});
  EXPECT_THAT(zero(self.slice(0, 4)), FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(zero(self.slice(0, 3)), Succeeds());
  EXPECT_THAT(self, HoldsBytes({0x00, 0xf0}));
}

TEST(Zero, RefusesEveryOtherType) {
  for (const aclDataType dtype : types_other_than(zero_types())) {
    EXPECT_THAT(zero(noise(dtype, {8})), FailsWith(kInvalid, "selfRef")) << dtype;
    EXPECT_THAT(zero(noise(dtype, {0})), FailsWith(kInvalid, "selfRef")) << dtype;
  }
}

TEST(Zero, NamesTheTypeThatItGotAndThoseThatItTakes) {
  EXPECT_THAT(zero(noise(ACL_UINT32, {2})), FailsWith(kInvalid, "UINT32", "UINT16", "HIFLOAT8"));
}

}  // namespace
}  // namespace openaclnn::test
