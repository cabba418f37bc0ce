#include "support/support.h"

namespace openaclnn::test {
namespace {

constexpr bool kAccumulate = true;

Tensor at(const std::vector<int64_t>& positions) { return tensor(positions); }

TEST(Put, ReplacesElementsOfEveryTypeBitForBit) {
  for (const aclDataType dtype : put_types()) {
    for (const aclDataType index_type : {ACL_INT32, ACL_INT64}) {
      const Tensor self = noise(dtype, {2, 3});
      const Tensor source = noise(dtype, {3});
      const Bytes expected = self.view({3}, {-2}, 5).bytes_with(source.bytes());
      EXPECT_THAT(put(self, tensor(index_type, {5, 3, 1}), source), Succeeds());
      EXPECT_THAT(self, HoldsBytes(expected));
    }
  }
}

TEST(Put, AccumulatesInEveryType) {
  for (const aclDataType dtype : put_types()) {
    for (const aclDataType index_type : {ACL_INT32, ACL_INT64}) {
      const Tensor self = counting(dtype, {4});
      EXPECT_THAT(
          put(self, tensor(index_type, {3, 0, 3}), tensor(dtype, {10, 20, 30}), kAccumulate),
          Succeeds());
      EXPECT_THAT(self, Holds({20, 1, 2, 43}));
    }
  }
}

TEST(Put, AccumulatesBothPartsOfComplexNumbers) {
  for (const aclDataType complex : {ACL_COMPLEX64, ACL_COMPLEX128}) {
    const aclDataType part = complex == ACL_COMPLEX64 ? ACL_FLOAT : ACL_DOUBLE;
    const Tensor self = tensor(part, {1, 2, 3, 4});
    EXPECT_THAT(put(self.as(complex), at({1}), tensor(part, {10, -20}).as(complex), kAccumulate),
                Succeeds());
    EXPECT_THAT(self, Holds({1, 2, 13, -16}));
  }
}

TEST(Put, AccumulatesBoolsWithOr) {
  const Tensor self = tensor(ACL_BOOL, {0, 0, 1, 1});
  EXPECT_THAT(put(self, at({0, 1, 2, 3}), tensor(ACL_BOOL, {0, 1, 0, 1}), kAccumulate), Succeeds());
  EXPECT_THAT(self, Holds({0, 1, 1, 1}));
}

TEST(Put, WrapsIntegers) {
  for (const aclDataType dtype : {ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64}) {
    const double lowest = -static_cast<double>(uint64_t{1} << (bits_of(dtype) - 1));
    const Tensor self = tensor(dtype, {lowest});
    EXPECT_THAT(put(self, at({0}), tensor(dtype, {lowest}), kAccumulate), Succeeds());
    EXPECT_THAT(self, Holds({0}));
  }
  const Tensor self = tensor<uint8_t>({200});
  EXPECT_THAT(put(self, at({0}), tensor<uint8_t>({100}), kAccumulate), Succeeds());
  EXPECT_THAT(self, Holds({44}));
}

TEST(Put, CountsPositionsInTheViewNotInTheStorage) {
  const Tensor storage = counting(ACL_FLOAT, {8});
  EXPECT_THAT(put(storage.view({3, 2}, {-1, 4}, 3), at({1, 4}), tensor<float>({-1, -2})),
              Succeeds());
  EXPECT_THAT(storage, Holds({0, -2, 2, 3, 4, 5, 6, -1}));
}

TEST(Put, PairsIndexAndSourceInRowMajorOrderWhateverTheirShapes) {
  const Tensor self = counting(ACL_FLOAT, {5});
  const Tensor index = at({0, 1, 2, 3}).view({2, 2}, {1, 2});
  const Tensor source = counting(ACL_FLOAT, {8}, 10).view({4}, {-2}, 7);
  EXPECT_THAT(put(self, index, source), Succeeds());
  EXPECT_THAT(self, Holds({17, 13, 15, 11, 4}));
}

TEST(Put, TakesBroadcastInputs) {
  const Tensor self = tensor<int32_t>({0, 0});
  EXPECT_THAT(put(self, at({1}).view({5}, {0}), tensor<int32_t>({3}).view({5}, {0}), kAccumulate),
              Succeeds());
  EXPECT_THAT(self, Holds({0, 15}));
}

TEST(Put, TakesRanksZeroAndEight) {
  for (const Dims& shape : {Dims{}, Dims(8, 1)}) {
    const Tensor self = counting(ACL_FLOAT, shape);
    EXPECT_THAT(put(self, at({0}).shaped(shape), counting(ACL_FLOAT, shape, 7)), Succeeds());
    EXPECT_THAT(self, Holds({7}));
  }
}

TEST(Put, DoesNothingWithoutIndices) {
  const Tensor self = tensor<float>({1, 2});
  EXPECT_THAT(put(self, at({}), noise(ACL_FLOAT, {3, 0})), Succeeds());
  EXPECT_THAT(self, Holds({1, 2}));
  EXPECT_THAT(put(tensor<float>({}), at({}), tensor<float>({})), Succeeds());
}

TEST(Put, RefusesEveryOtherType) {
  for (const aclDataType dtype : types_other_than(put_types())) {
    EXPECT_THAT(put(noise(dtype, {2}), at({0}), noise(dtype, {1})), FailsWith(kInvalid, "selfRef"))
        << dtype;
  }
}

TEST(Put, RefusesEveryOtherIndexType) {
  for (const aclDataType dtype : types_other_than({ACL_INT32, ACL_INT64})) {
    EXPECT_THAT(plan(put_call(noise(ACL_FLOAT, {2}), noise(dtype, {1}), noise(ACL_FLOAT, {1}))),
                FailsWith(kInvalid, "index"))
        << dtype;
  }
}

TEST(Put, RefusesASourceOfAnotherType) {
  for (const aclDataType dtype : types_other_than({ACL_INT32})) {
    EXPECT_THAT(put(noise(ACL_INT32, {2}), at({0}), noise(dtype, {1})),
                FailsWith(kInvalid, "source", "INT32"))
        << dtype;
  }
}

TEST(Put, RefusesRanksAboveEight) {
  const Dims deep(9, 1);
  const Tensor self = tensor<float>({1});
  const Tensor source = tensor<float>({2});
  EXPECT_THAT(put(self.shaped(deep), at({0}), source), FailsWith(kInvalid, "selfRef", "9", "8"));
  EXPECT_THAT(put(self, at({0}).shaped(deep), source), FailsWith(kInvalid, "index", "9", "8"));
  EXPECT_THAT(put(self, at({0}), source.shaped(deep)), FailsWith(kInvalid, "source", "9", "8"));
}

TEST(Put, RefusesIndexAndSourceOfDifferentSizes) {
  const Tensor self = noise(ACL_FLOAT, {4});
  EXPECT_THAT(put(self, at({0, 1}), noise(ACL_FLOAT, {3})), FailsWith(kInvalid, "index", "2", "3"));
  EXPECT_THAT(put(self, at({0, 1}), noise(ACL_FLOAT, {1})), FailsWith(kInvalid, "index", "source"));
  EXPECT_THAT(put(self, at({}), noise(ACL_FLOAT, {1})), FailsWith(kInvalid, "index", "source"));
}

TEST(Put, RefusesIndicesIntoAnEmptyTensorInPhaseOne) {
  EXPECT_THAT(plan(put_call(tensor<float>({}), at({0}), tensor<float>({1}))),
              FailsWith(kInvalid, "selfRef", "empty"));
}

TEST(Put, BadIndexLeavesSelfUntouched) {
  for (const bool accumulate : {false, true}) {
    const Tensor self = tensor<float>({1, 2, 3});
    EXPECT_THAT(put(self, at({0, 3}), tensor<float>({8, 9}), accumulate),
                FailsWith(kInvalid, "aclnnInplacePut", "index[1] is 3"));
    EXPECT_THAT(self, Holds({1, 2, 3}));
  }
}

TEST(Put, NamesTheFirstBadIndexAndTheValidRange) {
  EXPECT_THAT(put(noise(ACL_FLOAT, {7}), at({6, 0, 50, -1, 60}), noise(ACL_FLOAT, {5})),
              FailsWith(kInvalid, "index[2] is 50", "[0, 7)"));
}

TEST(Put, RefusesNegativeAndExtremeIndices) {
  const Tensor self = noise(ACL_FLOAT, {4});
  const Tensor source = noise(ACL_FLOAT, {1});
  for (const int64_t index : {int64_t{-1}, int64_t{-4}, int64_t{1} << 32, INT64_MIN, INT64_MAX}) {
    EXPECT_THAT(put(self, at({index}), source), FailsWith(kInvalid, std::to_string(index)));
  }
  for (const int32_t index : {-1, 4, INT32_MIN, INT32_MAX}) {
    EXPECT_THAT(put(self, tensor<int32_t>({index}), source),
                FailsWith(kInvalid, std::to_string(index)));
  }
}

TEST(Put, BoundsIndicesByTheViewNotByTheStorage) {
  EXPECT_THAT(put(noise(ACL_FLOAT, {8}).slice(0, 4), at({4}), tensor<float>({1})),
              FailsWith(kInvalid, "index[0] is 4"));
}

TEST(Put, IgnoresBadIndicesInTheGapsOfTheIndexView) {
  const Tensor self = tensor<float>({1, 2});
  EXPECT_THAT(put(self, at({1, 99, 0}).view({2}, {2}), tensor<float>({8, 9})), Succeeds());
  EXPECT_THAT(self, Holds({9, 8}));
}

TEST(Put, ChecksIndicesThatEarlierWorkOnTheStreamProduces) {
  const Tensor self = tensor<float>({1, 2});
  const Tensor index = at({99});
  Invocation produce(foreach_copy_call({at({1})}, {index}));
  Invocation consume(put_call(self, index, tensor<float>({7})));
  require(produce.plan());
  require(consume.plan());
  EXPECT_THAT(produce.launch(), Succeeds());
  EXPECT_THAT(consume.launch_and_wait(), Succeeds());
  EXPECT_THAT(self, Holds({1, 7}));
}

// On a device, the order of duplicate updates is the vendor's.
using PutInOrder = CpuOnly;

TEST_F(PutInOrder, LastDuplicateInRowMajorOrderWins) {
  const Tensor self = tensor<float>({0, 0});
  EXPECT_THAT(put(self, at({1, 0, 0, 1}).view({2, 2}, {-1, 2}, 1), tensor<float>({5, 6, 7, 8})),
              Succeeds());
  EXPECT_THAT(self, Holds({8, 7}));
}

TEST_F(PutInOrder, AccumulationRoundsAtEveryStep) {
  const std::pair<aclDataType, double> first_gaps[] = {{ACL_BF16, 0x1p8},
                                                       {ACL_FLOAT16, 0x1p11},
                                                       {ACL_FLOAT, 0x1p24},
                                                       {ACL_COMPLEX64, 0x1p24},
                                                       {ACL_DOUBLE, 0x1p53}};
  for (const auto& [dtype, big] : first_gaps) {
    const Tensor self = tensor(dtype, {0, 0});
    EXPECT_THAT(
        put(self, at({0, 0, 0, 1, 1, 1}), tensor(dtype, {big, 1, 1, 1, 1, big}), kAccumulate),
        Succeeds());
    EXPECT_THAT(self, Holds({big, big + 2}));
  }
}

TEST(PutWork, BroadcastUpdatesAreBoundedAsZerosElementsAre) {
  const auto plan_updates = [](int64_t count) {
    return plan(put_call(tensor<float>({1}), at({0}).view({count}, {0}),
                         tensor<float>({1}).view({count}, {0})));
  };
  EXPECT_THAT(plan_updates((int64_t{1} << 32) + 1),
              FailsWith(kInvalid, "index has 4294967297 elements"));
  EXPECT_THAT(plan_updates(int64_t{1} << 50), FailsWith(kInvalid, "spans only 1"));
  EXPECT_THAT(plan_updates(1000), Succeeds());
}

TEST_F(PutInOrder, BoolsStayTrueWhereTheirBytesWouldSumToZero) {
  const Tensor self = tensor<uint8_t>({0x80}).as(ACL_BOOL);
  EXPECT_THAT(put(self, at({0}), tensor<uint8_t>({0x80}).as(ACL_BOOL), kAccumulate), Succeeds());
  EXPECT_NE(self.bytes().at(0), 0);
}

}  // namespace
}  // namespace openaclnn::test
