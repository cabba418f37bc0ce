// Tensors, lists, and the functions on data types.
#include <cmath>

#include "support/support.h"

namespace openaclnn::test {
namespace {

using NewArrayGetter = aclnnStatus (*)(const aclTensor*, int64_t**, uint64_t*);
using BufferGetter = aclnnStatus (*)(const aclTensor*, int64_t*, uint64_t, uint64_t*);

struct ArrayGetters {
  NewArrayGetter to_new_array;
  BufferGetter to_buffer;
};

constexpr ArrayGetters kShape = {aclGetViewShape, openaclnnGetViewShape};
constexpr ArrayGetters kStrides = {aclGetViewStrides, openaclnnGetViewStrides};
constexpr ArrayGetters kStorage = {aclGetStorageShape, openaclnnGetStorageShape};

using Descriptor = std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)>;

Descriptor describe(const Tensor& tensor) { return {tensor.describe(), aclDestroyTensor}; }

Tensor unbound(const Dims& shape) { return borrowed(nullptr, ACL_FLOAT, shape); }

// Reads an array in both ways, which must agree.
Dims read(const ArrayGetters& getters, const Descriptor& descriptor) {
  int64_t* array = nullptr;
  uint64_t count = 99;
  require(getters.to_new_array(descriptor.get(), &array, &count));
  EXPECT_NE(array, nullptr);
  Dims values(array, array + count);
  delete[] array;
  Dims buffer(OPENACLNN_MAX_RANK);
  require(getters.to_buffer(descriptor.get(), buffer.data(), buffer.size(), &count));
  buffer.resize(count);
  EXPECT_EQ(buffer, values);
  return values;
}

// The data type, the offset, the format and the address.
Dims scalars_of(const Descriptor& descriptor) {
  aclDataType dtype{};
  int64_t offset = 0;
  aclFormat format{};
  void* data = &offset;
  require(aclGetDataType(descriptor.get(), &dtype));
  require(aclGetViewOffset(descriptor.get(), &offset));
  require(aclGetFormat(descriptor.get(), &format));
  require(aclGetRawTensorAddr(descriptor.get(), &data));
  return {dtype, offset, format, reinterpret_cast<intptr_t>(data)};
}

void* address(intptr_t value) { return reinterpret_cast<void*>(value); }

uint64_t size_of(const aclTensorList* list) {
  uint64_t size = 99;
  require(aclGetTensorListSize(list, &size));
  return size;
}

bool is_live(const aclTensor* tensor) {
  int64_t offset = 0;
  const bool live = aclGetViewOffset(tensor, &offset) == 0;
  take_messages();
  return live;
}

TEST(TensorDescriptor, CopiesAllThatItIsGiven) {
  const Descriptor made = describe(borrowed(address(4096), ACL_INT16, {4, 5, 6})
                                       .view({2, 3}, {-1, 7}, 9)
                                       .with_format(ACL_FORMAT_NCHW));
  EXPECT_EQ(read(kShape, made), (Dims{2, 3}));
  EXPECT_EQ(read(kStrides, made), (Dims{-1, 7}));
  EXPECT_EQ(read(kStorage, made), (Dims{4, 5, 6}));
  EXPECT_EQ(scalars_of(made), (Dims{ACL_INT16, 9, ACL_FORMAT_NCHW, 4096}));
}

TEST(TensorDescriptor, NullStridesAreRowMajor) {
  EXPECT_EQ(read(kStrides, describe(unbound({2, 3, 4}))), (Dims{12, 4, 1}));
  EXPECT_EQ(read(kStrides, describe(unbound({2, 3, 0, 4}))), (Dims{0, 0, 4, 1}));
}

TEST(TensorDescriptor, DoesNotFillInMissingStorageDims) {
  EXPECT_EQ(read(kStorage, describe(unbound({2}).with_storage_dims({}))), Dims{});
}

TEST(TensorDescriptor, HoldsRanksZeroToTwentyFive) {
  for (size_t rank = 0; rank <= 25; ++rank) {
    const Descriptor made = describe(unbound(Dims(rank, 2)));
    EXPECT_EQ(read(kShape, made), Dims(rank, 2));
    EXPECT_EQ(read(kStorage, made), Dims(rank, 2));
    EXPECT_EQ(read(kStrides, made).size(), rank);
  }
}

TEST(TensorDescriptor, LeavesBadValuesForOperatorsToRefuse) {
  const Dims extreme = {INT64_MAX, INT64_MIN, -1, INT64_MAX};
  Tensor bad = unbound(extreme).with_format(static_cast<aclFormat>(999));
  bad.dtype = static_cast<aclDataType>(5);
  bad.offset = INT64_MIN;
  const Descriptor made = describe(bad);
  EXPECT_EQ(read(kShape, made), extreme);
  EXPECT_EQ(scalars_of(made), (Dims{-1, INT64_MIN, -1, 0}));
}

TEST(TensorDescriptor, IsRefusedOnlyForMissingOrTooManyDims) {
  const Dims dims(26, 1);
  const auto refusal = [](const int64_t* view, uint64_t rank, const int64_t* storage,
                          uint64_t count) {
    EXPECT_EQ(
        aclCreateTensor(view, rank, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, storage, count, nullptr),
        nullptr);
    return Outcome{kInvalid, take_messages()};
  };
  EXPECT_THAT(refusal(nullptr, 1, dims.data(), 1),
              FailsWith(kInvalid, "aclCreateTensor", "viewDims"));
  EXPECT_THAT(refusal(dims.data(), 1, nullptr, 1), FailsWith(kInvalid, "storageDims"));
  EXPECT_THAT(refusal(dims.data(), 26, dims.data(), 1),
              FailsWith(kInvalid, "viewDimsNum", "26", "25"));
  EXPECT_THAT(refusal(dims.data(), 1, dims.data(), 26),
              FailsWith(kInvalid, "storageDimsNum", "26", "25"));
  EXPECT_THAT(refusal(dims.data(), (uint64_t{1} << 32) + 1, dims.data(), 1),
              FailsWith(kInvalid, "viewDimsNum"));
}

TEST(TensorDescriptor, InitReplacesEverything) {
  const Descriptor made = describe(unbound({7}));
  const Dims shape(10, 2);
  const Dims strides(10, -3);
  const Dims storage = {5, 6};
  EXPECT_THAT(aclInitTensor(made.get(), shape.data(), 10, ACL_BF16, strides.data(), 4,
                            ACL_FORMAT_NC, storage.data(), 2, address(64)),
              Succeeds());
  EXPECT_EQ(read(kShape, made), shape);
  EXPECT_EQ(read(kStrides, made), strides);
  EXPECT_EQ(read(kStorage, made), storage);
  EXPECT_EQ(scalars_of(made), (Dims{ACL_BF16, 4, ACL_FORMAT_NC, 64}));
}

TEST(TensorDescriptor, InitKeepsDimsAndDataThatAreLeftOut) {
  const Descriptor made = describe(borrowed(address(64), ACL_FLOAT, {9}).view({2, 3}, {1, 2}, 1));
  const int64_t unused = 5;
  EXPECT_THAT(aclInitTensor(made.get(), nullptr, 1, ACL_INT8, nullptr, 0, ACL_FORMAT_NCL, &unused,
                            0, nullptr),
              Succeeds());
  EXPECT_THAT(aclInitTensor(made.get(), &unused, 0, ACL_INT8, nullptr, 0, ACL_FORMAT_NCL, nullptr,
                            1, nullptr),
              Succeeds());
  EXPECT_EQ(read(kShape, made), (Dims{2, 3}));
  EXPECT_EQ(read(kStrides, made), (Dims{3, 1}));
  EXPECT_EQ(read(kStorage, made), Dims{9});
  EXPECT_EQ(scalars_of(made), (Dims{ACL_INT8, 0, ACL_FORMAT_NCL, 64}));
}

TEST(TensorDescriptor, ARefusedInitChangesNothing) {
  const Descriptor made = describe(unbound({7}));
  const Dims dims(26, 1);
  EXPECT_THAT(aclInitTensor(made.get(), dims.data(), 26, ACL_INT8, nullptr, 1, ACL_FORMAT_NC,
                            dims.data(), 1, address(64)),
              FailsWith(kInvalid, "viewDimsNum"));
  EXPECT_THAT(aclInitTensor(made.get(), dims.data(), 2, ACL_INT8, nullptr, 1, ACL_FORMAT_NC,
                            dims.data(), 26, address(64)),
              FailsWith(kInvalid, "storageDimsNum"));
  EXPECT_EQ(read(kShape, made), Dims{7});
  EXPECT_EQ(scalars_of(made), (Dims{ACL_FLOAT, 0, ACL_FORMAT_ND, 0}));
}

TEST(TensorDescriptor, OperatorsSeeItAsItIsNow) {
  const Tensor data = tensor<float>({1, 2, 3});
  Invocation invocation(zero_call(unbound({-1})));
  const int64_t one = 1;
  const int64_t three = 3;
  require(aclInitTensor(invocation.descriptor(0), &one, 1, ACL_FLOAT, nullptr, 1, ACL_FORMAT_ND,
                        &three, 1, nullptr));
  require(aclSetRawTensorAddr(invocation.descriptor(0), data.data));
  EXPECT_THAT(invocation.plan(), Succeeds());
  EXPECT_THAT(invocation.launch(), Succeeds());
  EXPECT_THAT(data, Holds({1, 0, 3}));
}

TEST(TensorDescriptor, TakesAnyRawAddress) {
  const Descriptor made = describe(unbound({7}).slice(2, 1));
  for (const intptr_t value : {3, 0}) {
    EXPECT_THAT(aclSetRawTensorAddr(made.get(), address(value)), Succeeds());
    EXPECT_EQ(scalars_of(made).back(), value);
  }
}

TEST(TensorDescriptor, BufferGettersCountAndNeverOverrun) {
  const Descriptor made = describe(unbound({5, 6, 7}));
  for (const ArrayGetters& getters : {kShape, kStrides, kStorage}) {
    uint64_t count = 0;
    EXPECT_THAT(getters.to_buffer(made.get(), nullptr, 0, &count), Succeeds());
    EXPECT_EQ(count, 3U);
    Dims buffer(4, -1);
    EXPECT_THAT(getters.to_buffer(made.get(), buffer.data(), 2, &count),
                FailsWith(kInvalid, "capacity", "2", "3"));
    EXPECT_EQ(buffer, Dims(4, -1));
    EXPECT_THAT(getters.to_buffer(made.get(), buffer.data(), 4, &count), Succeeds());
    EXPECT_EQ(buffer.back(), -1);
  }
}

TEST(TensorDescriptor, GettersRefuseNullResults) {
  const Descriptor made = describe(unbound({2}));
  int64_t value = 0;
  int64_t* array = nullptr;
  uint64_t count = 0;
  for (const ArrayGetters& getters : {kShape, kStrides, kStorage}) {
    EXPECT_THAT(getters.to_new_array(made.get(), nullptr, &count), FailsWith(kNull));
    EXPECT_THAT(getters.to_new_array(made.get(), &array, nullptr), FailsWith(kNull));
    EXPECT_THAT(getters.to_buffer(made.get(), nullptr, 1, &count), FailsWith(kNull, "values"));
    EXPECT_THAT(getters.to_buffer(made.get(), &value, 1, nullptr), FailsWith(kNull, "count"));
  }
  EXPECT_EQ(array, nullptr);
  EXPECT_THAT(aclGetViewOffset(made.get(), nullptr), FailsWith(kNull, "offset"));
  EXPECT_THAT(aclGetFormat(made.get(), nullptr), FailsWith(kNull, "format"));
  EXPECT_THAT(aclGetDataType(made.get(), nullptr), FailsWith(kNull, "dataType"));
  EXPECT_THAT(aclGetRawTensorAddr(made.get(), nullptr), FailsWith(kNull, "addr"));
}

TEST(TensorDescriptor, EveryCallRefusesNullDeadMistakenAndForeignHandles) {
  aclTensor* const dead = unbound({2}).describe();
  require(aclDestroyTensor(dead));
  aclTensorList* const list = aclCreateTensorList(nullptr, 0);
  int64_t value = 0;
  for (void* handle : std::vector<void*>{nullptr, dead, list, &value, address(-1)}) {
    auto* const bad = static_cast<aclTensor*>(handle);
    const StatusMatcher is_refused = FailsWith(bad == nullptr ? kNull : kInvalid, "tensor");
    int64_t* array = nullptr;
    uint64_t count = 0;
    aclFormat format{};
    aclDataType dtype{};
    void* data = nullptr;
    for (const ArrayGetters& getters : {kShape, kStrides, kStorage}) {
      EXPECT_THAT(getters.to_new_array(bad, &array, &count), is_refused);
      EXPECT_THAT(getters.to_buffer(bad, &value, 1, &count), is_refused);
    }
    EXPECT_THAT(aclGetViewOffset(bad, &value), is_refused);
    EXPECT_THAT(aclGetFormat(bad, &format), is_refused);
    EXPECT_THAT(aclGetDataType(bad, &dtype), is_refused);
    EXPECT_THAT(aclGetRawTensorAddr(bad, &data), is_refused);
    EXPECT_THAT(aclSetRawTensorAddr(bad, data), is_refused);
    EXPECT_THAT(
        aclInitTensor(bad, &value, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &value, 1, data),
        is_refused);
    EXPECT_THAT(aclDestroyTensor(bad), bad == nullptr ? Succeeds() : is_refused);
  }
  EXPECT_THAT(aclDestroyTensorList(list), Succeeds());
}

TEST(TensorDescriptor, StaysDeadWhileItsPlaceIsReused) {
  const Tensor described = unbound({2});
  aclTensor* const dead = described.describe();
  require(aclDestroyTensor(dead));
  for (int i = 0; i < 70000; ++i) {
    const Descriptor successor = describe(described);
    ASSERT_NE(successor.get(), dead);
    if (i % 1000 == 0) {
      ASSERT_FALSE(is_live(dead));
    }
  }
}

TEST(TensorList, CopiesTheArrayAndDestroysTheMembers) {
  aclTensor* const first = unbound({1}).describe();
  aclTensor* const second = unbound({2}).describe();
  std::vector<const aclTensor*> members = {first, nullptr, second};
  aclTensorList* const list = aclCreateTensorList(members.data(), 3);
  members.assign(3, nullptr);
  EXPECT_EQ(size_of(list), 3U);
  EXPECT_THAT(aclDestroyTensorList(list), Succeeds());
  EXPECT_FALSE(is_live(first) || is_live(second));
}

TEST(TensorList, IsEmptyWithoutAnArrayOrASize) {
  const Descriptor member = describe(unbound({1}));
  const aclTensor* const members[] = {member.get()};
  for (aclTensorList* list : {aclCreateTensorList(nullptr, 5), aclCreateTensorList(members, 0)}) {
    EXPECT_EQ(size_of(list), 0U);
    EXPECT_THAT(aclDestroyTensorList(list), Succeeds());
  }
  EXPECT_TRUE(is_live(member.get()));
}

TEST(TensorList, ReportsADoubleFreeAndDestroysTheRest) {
  for (const bool listed_twice : {false, true}) {
    aclTensor* const shared = unbound({1}).describe();
    const aclTensor* const members[] = {listed_twice ? shared : nullptr, shared,
                                        unbound({1}).describe()};
    aclTensorList* const list = aclCreateTensorList(members, 3);
    if (!listed_twice) require(aclDestroyTensor(shared));
    EXPECT_THAT(aclDestroyTensorList(list), FailsWith(kInvalid, "aclDestroyTensorList", "[1]"));
    EXPECT_FALSE(is_live(shared) || is_live(members[2]));
    uint64_t size = 0;
    EXPECT_THAT(aclGetTensorListSize(list, &size), FailsWith(kInvalid, "tensorList"));
  }
}

TEST(TensorList, RefusesNullDeadMistakenAndForeignHandles) {
  aclTensorList* const list = aclCreateTensorList(nullptr, 0);
  uint64_t size = 0;
  EXPECT_THAT(aclGetTensorListSize(list, nullptr), FailsWith(kNull, "size"));
  EXPECT_THAT(aclGetTensorListSize(nullptr, &size), FailsWith(kNull, "tensorList"));
  EXPECT_THAT(aclDestroyTensorList(nullptr), Succeeds());
  require(aclDestroyTensorList(list));
  const Descriptor other_kind = describe(unbound({1}));
  for (void* handle : std::vector<void*>{list, other_kind.get(), &size}) {
    EXPECT_THAT(aclGetTensorListSize(static_cast<aclTensorList*>(handle), &size),
                FailsWith(kInvalid, "tensorList"));
    EXPECT_THAT(aclDestroyTensorList(static_cast<aclTensorList*>(handle)),
                FailsWith(kInvalid, "array"));
  }
  EXPECT_TRUE(is_live(other_kind.get()));
}

TEST(DataTypeSize, IsTheVendorsWithItsQuirks) {
  for (const aclDataType dtype : types_other_than({})) {
    auto expected = static_cast<size_t>(bits_of(dtype) / 8);
    if (dtype == ACL_STRING || dtype == ACL_DT_UNDEFINED) expected = 0;
    if (dtype == ACL_INT4 || dtype == ACL_UINT1) expected = 1;
    if (dtype >= ACL_FLOAT6_E3M2 || dtype < ACL_DT_UNDEFINED || dtype == 5) expected = 8;
    EXPECT_EQ(aclDataTypeSize(dtype), expected) << dtype;
  }
}

TEST(Float16, ConvertsEveryFiniteValueAndRoundsTiesToEven) {
  for (uint32_t pattern = 0; pattern <= 0xffff; ++pattern) {
    const auto bits = static_cast<uint16_t>(pattern);
    const float value = widen(ACL_FLOAT16, bits);
    if (!std::isfinite(value)) continue;
    ASSERT_EQ(aclFloat16ToFloat(bits), value);
    ASSERT_EQ(aclFloatToFloat16(value), bits);
    const float tie = (value + widen(ACL_FLOAT16, static_cast<uint16_t>(bits + 1))) / 2;
    if (std::isfinite(tie)) {
      ASSERT_EQ(aclFloatToFloat16(tie), bits + bits % 2);
    }
  }
}

TEST(Float16, SaturatesAndHasNoInfinity) {
  for (const float value : {65520.0F, 1e30F, INFINITY, NAN}) {
    EXPECT_EQ(aclFloatToFloat16(value), 0x7bff);
    EXPECT_EQ(aclFloatToFloat16(-value), 0xfbff);
  }
  EXPECT_EQ(aclFloat16ToFloat(0x7c00), 65536.0F);
  EXPECT_EQ(aclFloat16ToFloat(0xfe00), -98304.0F);
  EXPECT_TRUE(std::signbit(aclFloat16ToFloat(0x8000)));
}

}  // namespace
}  // namespace openaclnn::test
