#include <cmath>

#include "support/support.h"

namespace openaclnn::test {
namespace {

constexpr aclDataType B = ACL_BOOL, U8 = ACL_UINT8, I8 = ACL_INT8, I16 = ACL_INT16, I32 = ACL_INT32,
                      I64 = ACL_INT64, F16 = ACL_FLOAT16, BF = ACL_BF16, F32 = ACL_FLOAT,
                      F64 = ACL_DOUBLE, C64 = ACL_COMPLEX64, C128 = ACL_COMPLEX128,
                      U16 = ACL_UINT16, U32 = ACL_UINT32, U64 = ACL_UINT64, NONE = ACL_DT_UNDEFINED;

// Rows and columns are in the order of the diagonal.
// clang-format off
constexpr aclDataType kCommonType[15][15] = {
  {B,    U8,   I8,   I16,  I32,  I64,  F16,  BF,   F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {U8,   U8,   I16,  I16,  I32,  I64,  F16,  BF,   F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {I8,   I16,  I8,   I16,  I32,  I64,  F16,  BF,   F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {I16,  I16,  I16,  I16,  I32,  I64,  F16,  BF,   F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {I32,  I32,  I32,  I32,  I32,  I64,  F16,  BF,   F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {I64,  I64,  I64,  I64,  I64,  I64,  F16,  BF,   F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {F16,  F16,  F16,  F16,  F16,  F16,  F16,  F32,  F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {BF,   BF,   BF,   BF,   BF,   BF,   F32,  BF,   F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {F32,  F32,  F32,  F32,  F32,  F32,  F32,  F32,  F32,  F64,  C64,  C128, NONE, NONE, NONE},
  {F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  C128, C128, NONE, NONE, NONE},
  {C64,  C64,  C64,  C64,  C64,  C64,  C64,  C64,  C64,  C128, C64,  C128, NONE, NONE, NONE},
  {C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, NONE, NONE, NONE},
  {NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, U16,  NONE, NONE},
  {NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, U32,  NONE},
  {NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, U64},
};
// clang-format on

// For each type of the table, a value that it holds and that narrower types would change.
constexpr double kTellingValue[15] = {1,           255,         -128,        -32767,
                                      0x1p24 + 1,  0x1p40 + 1,  1 + 0x1p-10, 0x1.02p100,
                                      1 + 0x1p-23, 1 + 0x1p-52, 1 + 0x1p-23, 1 + 0x1p-52,
                                      65535,       0x1p32 - 1,  0x1p40 + 1};

int class_of(aclDataType dtype) {
  if (contains({C64, C128}, dtype)) return 3;
  if (contains({F16, BF, F32, F64}, dtype)) return 2;
  return dtype == B ? 0 : 1;
}

double rounded_to(aclDataType dtype, double value) {
  if (dtype == F16 || dtype == BF) return widen(dtype, narrow(dtype, static_cast<float>(value)));
  return dtype == F32 || dtype == C64 ? static_cast<float>(value) : value;
}

// Stacks one-dimensional tensors into rows of `dtype`.
Tensor stacked(const Tensors& tensors, aclDataType dtype) {
  const Tensor out = noise(dtype, {std::ssize(tensors), tensors.front().shape.at(0)});
  EXPECT_THAT(stack(tensors, 0, out), Succeeds());
  return out;
}

TEST(Stack, InsertsTheNewAxisAtDimCountedFromEitherEnd) {
  const Tensors inputs = {counting(F32, {2, 3}), counting(F32, {2, 3}, 10)};
  const Dims shapes[] = {{2, 2, 3}, {2, 2, 3}, {2, 3, 2}};
  const std::vector<double> results[] = {{0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15},
                                         {0, 1, 2, 10, 11, 12, 3, 4, 5, 13, 14, 15},
                                         {0, 10, 1, 11, 2, 12, 3, 13, 4, 14, 5, 15}};
  for (int64_t dim = -3; dim <= 2; ++dim) {
    const Tensor out = noise(F32, shapes[(dim + 3) % 3]);
    EXPECT_THAT(stack(inputs, dim, out), Succeeds());
    EXPECT_THAT(out, Holds(results[(dim + 3) % 3])) << "dim " << dim;
  }
}

TEST(Stack, MovesTheBitsOfEveryType) {
  for (const aclDataType dtype : stack_types()) {
    const Tensor rows = noise(dtype, {2, 37});
    const Tensors inputs = {rows.slice(0, 37), rows.slice(37, 37)};
    const Tensor columns = noise(dtype, {37, 2});
    EXPECT_THAT(stacked(inputs, dtype), HoldsBytes(rows.bytes()));
    EXPECT_THAT(stack(inputs, 1, columns), Succeeds());
    EXPECT_THAT(columns, HoldsBytes(rows.view({37, 2}, {1, 37}).elements()));
  }
}

TEST(Stack, ReadsAndWritesAnyStrides) {
  const Tensor source = counting(I32, {6}, 10);
  const Tensor out = counting(I32, {8});
  EXPECT_THAT(
      stack({source.view({3}, {-2}, 4), source.view({3}, {0}, 5)}, 0, out.view({2, 3}, {-1, 3}, 1)),
      Succeeds());
  EXPECT_THAT(out, Holds({15, 14, 2, 15, 12, 5, 15, 10}));
}

TEST(Stack, TakesRankZero) {
  for (const int64_t dim : {0, -1}) {
    const Tensor out = noise(F32, {2});
    EXPECT_THAT(stack({counting(F32, {}, 5), counting(F32, {}, 6)}, dim, out), Succeeds());
    EXPECT_THAT(out, Holds({5, 6}));
  }
}

TEST(Stack, TakesRankSeven) {
  const Dims shape = {2, 1, 1, 1, 1, 1, 1};
  const Tensor out = noise(F32, {2, 1, 1, 1, 1, 1, 1, 2});
  EXPECT_THAT(stack({counting(F32, shape), counting(F32, shape, 5)}, 7, out), Succeeds());
  EXPECT_THAT(out, Holds({0, 5, 1, 6}));
}

TEST(Stack, TakesEmptyInputsButStillChecksTheirShapes) {
  const Tensor empty = noise(F32, {3, 0});
  EXPECT_THAT(stack({empty, empty}, 1, noise(F32, {3, 2, 0})), Succeeds());
  EXPECT_THAT(stack({empty, empty}, 1, noise(F32, {0})), FailsWith(kInvalid, "out"));
  EXPECT_THAT(stack({empty, noise(F32, {0, 3})}, 1, noise(F32, {3, 2, 0})),
              FailsWith(kInvalid, "tensors[1]"));
}

TEST(Stack, HasNoLimitOnTheLengthOfTheList) {
  const Tensor values = noise(I16, {600});
  Tensors inputs;
  for (int64_t i = 0; i < 600; ++i) inputs.push_back(values.slice(i, 1));
  EXPECT_THAT(stacked(inputs, I16), HoldsBytes(values.bytes()));
}

TEST(Stack, PromotesEveryPairOfTypes) {
  for (size_t row = 0; row < 15; ++row) {
    for (size_t column = 0; column < 15; ++column) {
      const Tensors inputs = {tensor(kCommonType[row][row], {kTellingValue[row]}),
                              tensor(kCommonType[column][column], {kTellingValue[column]})};
      SCOPED_TRACE(testing::Message() << inputs[0] << " with " << inputs[1]);
      const aclDataType common = kCommonType[row][column];
      if (common == NONE) {
        EXPECT_THAT(stack(inputs, 0, noise(C128, {2, 1})), FailsWith(kInvalid, "tensors[1]"));
        continue;
      }
      EXPECT_THAT(stacked(inputs, C128), Holds({rounded_to(common, kTellingValue[row]),
                                                rounded_to(common, kTellingValue[column])}));
      for (const aclDataType out : {B, U8, F16}) {
        EXPECT_EQ(plan(stack_call(inputs, 0, noise(out, {2, 1}))).status,
                  class_of(out) < class_of(common) ? kInvalid : 0)
            << "into " << name_of(out);
      }
    }
  }
}

TEST(Stack, PromotesOverTheWholeList) {
  const Tensor integer = tensor<int32_t>({2049});
  EXPECT_THAT(stacked({integer, tensor(F16, {1}), tensor(BF, {2})}, F32), Holds({2049, 1, 2}));
  EXPECT_THAT(stack({integer, integer, tensor(U32, {1})}, 0, noise(I64, {3, 1})),
              FailsWith(kInvalid, "tensors[2]", "UINT32"));
}

TEST(Stack, CastsByWayOfTheCommonType) {
  EXPECT_THAT(stacked({tensor<int32_t>({2049}), tensor(F16, {1})}, F32), Holds({2048, 1}));
}

TEST(Stack, CastsToEveryTypeButOneOfALowerClass) {
  for (const aclDataType from : stack_types()) {
    const std::vector<double> values = {0, 1, from == B ? 1.0 : 100.0};
    const Tensor input = tensor(from, values);
    for (const aclDataType to : stack_types()) {
      SCOPED_TRACE(testing::Message() << name_of(from) << " to " << name_of(to));
      if (class_of(to) < class_of(from)) {
        EXPECT_THAT(stack({input}, 0, noise(to, {1, 3})), FailsWith(kInvalid, "out", name_of(to)));
      } else {
        EXPECT_THAT(stacked({input}, to), Holds(values));
      }
    }
  }
}

TEST(Stack, KeepsTheLowBitsOfIntegers) {
  const Tensor wide = tensor<int64_t>({0x1234'5678'9abc'def0, -1});
  EXPECT_THAT(stacked({wide}, I8), Holds({-0x10, -1}));
  EXPECT_THAT(stacked({wide}, U16), Holds({0xdef0, 0xffff}));
  EXPECT_THAT(stacked({wide}, U32), Holds({0x9abcdef0, 0xffffffff}));
  EXPECT_THAT(stacked({tensor<int8_t>({-2})}, U64), HoldsExactly<uint64_t>({UINT64_MAX - 1}));
  EXPECT_THAT(stacked({tensor<uint32_t>({UINT32_MAX})}, I64), Holds({UINT32_MAX}));
}

TEST(Stack, CastsAnyTrueByteToOne) {
  const Tensor flags = tensor<uint8_t>({0, 1, 2, 0xff}).as(B);
  for (const aclDataType dtype : stack_types()) {
    EXPECT_THAT(stacked({flags}, dtype),
                dtype == B ? HoldsBytes(flags.bytes()) : Holds({0, 1, 1, 1}));
  }
}

TEST(Stack, RoundsToNearestEven) {
  EXPECT_THAT(stacked({tensor<double>({1 + 0x1p-24, 1 + 0x3p-24, 1e300})}, F32),
              Holds({1, 1 + 0x1p-22, INFINITY}));
  EXPECT_THAT(stacked({tensor<float>({2049, 2051, 65519, 65520})}, F16),
              Holds({2048, 2052, 65504, INFINITY}));
  EXPECT_THAT(stacked({tensor<float>({257, 259, NAN})}, BF), Holds({256, 260, NAN}));
  EXPECT_THAT(stacked({tensor<uint64_t>({UINT64_MAX})}, F64), Holds({0x1p64}));
}

TEST(Stack, RoundsIntegersToFloatInOneStep) {
  // By way of double, the last 1 would be lost and the tie would round down.
  constexpr int64_t kAboveATie = (int64_t{1} << 60) + (int64_t{1} << 36) + 1;
  EXPECT_THAT(stacked({tensor<int64_t>({kAboveATie})}, F32), Holds({0x1p60 + 0x1p37}));
  EXPECT_THAT(stacked({tensor<uint64_t>({kAboveATie})}, C64), Holds({0x1p60 + 0x1p37}));
}

TEST(Stack, CastsToHalfTypesByWayOfFloat) {
  // Each is just above a tie, which is all that float keeps of it.
  EXPECT_THAT(stacked({tensor<double>({1 + 0x1p-11 + 0x1p-30})}, F16), Holds({1}));
  EXPECT_THAT(stacked({tensor<double>({1 + 0x1p-8 + 0x1p-30})}, BF), Holds({1}));
  EXPECT_THAT(stacked({tensor(I32, {0x1p30 + 0x1p22 + 1})}, BF), Holds({0x1p30}));
}

TEST(Stack, CastsBothPartsOfComplexNumbers) {
  EXPECT_THAT(stacked({tensor<float>({1, -2}).as(C64)}, C128).as(F64), Holds({1, -2}));
  EXPECT_THAT(stacked({tensor<double>({3, 1 + 0x1p-30}).as(C128)}, C64).as(F32), Holds({3, 1}));
}

TEST(Stack, RefusesAnEmptyList) {
  EXPECT_THAT(stack({}, 0, noise(F32, {0})), FailsWith(kInvalid, "tensors", "empty"));
}

TEST(Stack, RefusesEveryOtherType) {
  const Tensor good = noise(F32, {2});
  for (const aclDataType dtype : types_other_than(stack_types())) {
    SCOPED_TRACE(dtype);
    const Tensor bad = noise(dtype, {2});
    EXPECT_THAT(stack({good, bad}, 0, noise(C128, {2, 2})), FailsWith(kInvalid, "tensors[1]"));
    EXPECT_THAT(stack({good, good}, 0, noise(dtype, {2, 2})), FailsWith(kInvalid, "out"));
    EXPECT_THAT(stack({bad, bad}, 0, noise(dtype, {2, 2})), FailsWith(kInvalid, "tensors[0]"));
  }
}

TEST(Stack, RefusesInputsOfRankEight) {
  EXPECT_THAT(stack({noise(F32, Dims(8, 1))}, 0, noise(F32, Dims(9, 1))),
              FailsWith(kInvalid, "tensors[0]", "8", "7"));
}

TEST(Stack, RefusesDimOutOfRange) {
  for (const int64_t dim : {int64_t{3}, int64_t{-4}, int64_t{1} << 32, INT64_MIN, INT64_MAX}) {
    EXPECT_THAT(stack({noise(F32, {1, 1})}, dim, noise(F32, {1, 1, 1})),
                FailsWith(kInvalid, "dim", std::to_string(dim), "-3"));
  }
  EXPECT_THAT(stack({noise(F32, {})}, 1, noise(F32, {1})), FailsWith(kInvalid, "dim"));
  EXPECT_THAT(stack({noise(F32, {})}, -2, noise(F32, {1})), FailsWith(kInvalid, "dim"));
}

TEST(Stack, RefusesInputsOfDifferentShapes) {
  const Tensor first = noise(F32, {2, 3});
  for (const Dims& shape : {Dims{3, 2}, Dims{6}, Dims{2, 3, 1}, Dims{2, 1}, Dims{}}) {
    EXPECT_THAT(stack({first, first, noise(F32, shape)}, 0, noise(F32, {3, 2, 3})),
                FailsWith(kInvalid, "tensors[2]", "[2, 3]"));
  }
}

TEST(Stack, RefusesAnOutputOfAnotherShape) {
  const Tensor input = noise(F32, {3, 4});
  for (const Dims& shape :
       {Dims{2, 3, 4}, Dims{3, 3, 4}, Dims{3, 2, 5}, Dims{6, 4}, Dims{3, 2, 4, 1}, Dims{}}) {
    EXPECT_THAT(stack({input, input}, 1, noise(F32, shape)),
                FailsWith(kInvalid, "out", "[3, 2, 4]"));
  }
}

}  // namespace
}  // namespace openaclnn::test
