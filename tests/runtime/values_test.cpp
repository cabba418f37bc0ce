// The descriptors of scalars, arrays and lists of scalars.
#include <array>

#include "support/support.h"

namespace openaclnn::test {
namespace {

aclScalar* scalar(int64_t value) { return aclCreateScalar(&value, ACL_INT64); }

Outcome add_to(const Tensor& self, const aclScalar* other, const aclScalar* alpha) {
  return run({"aclnnInplaceAdds",
              {{"self", {self}, false, true}},
              [&](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
                return aclnnInplaceAddsGetWorkspaceSize(static_cast<aclTensor*>(handles[0]), other,
                                                        alpha, size, executor);
              },
              aclnnInplaceAdds});
}

TEST(Scalar, HoldsACopyOfAValueOfAnyRealType) {
  const aclScalar* one = scalar(1);
  for (const aclDataType dtype :
       {ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64, ACL_UINT8, ACL_UINT16, ACL_UINT32, ACL_UINT64,
        ACL_FLOAT16, ACL_BF16, ACL_FLOAT, ACL_DOUBLE}) {
    Bytes value = tensor(dtype, {100}).bytes();
    const aclScalar* hundred = aclCreateScalar(value.data(), dtype);
    std::ranges::fill(value, 0);
    const Tensor sum = tensor<double>({0.5});
    EXPECT_THAT(add_to(sum, hundred, one), Succeeds());
    EXPECT_THAT(sum, Holds({100.5})) << dtype;
    expect_success(aclDestroyScalar(hundred));
  }
  expect_success(aclDestroyScalar(one));
}

TEST(Scalar, NeedsAValueAndATypeThatItCanHold) {
  EXPECT_EQ(aclCreateScalar(nullptr, ACL_FLOAT), nullptr);
  EXPECT_THAT(take_messages(), testing::HasSubstr("value is NULL"));
  int64_t value = 0;
  for (const aclDataType dtype :
       {ACL_STRING, ACL_INT4, ACL_UINT1, ACL_COMPLEX32, ACL_DT_UNDEFINED}) {
    EXPECT_EQ(aclCreateScalar(&value, dtype), nullptr);
    EXPECT_THAT(take_messages(), testing::HasSubstr("dataType is"));
  }
}

TEST(Scalar, AComplexOneIsNotImplemented) {
  std::array<double, 2> value = {1, 2};
  const aclScalar* complex = aclCreateScalar(value.data(), ACL_COMPLEX128);
  EXPECT_THAT(add_to(tensor<float>({1}), complex, complex),
              FailsWith(kInvalid, "other", "not implemented"));
  EXPECT_EQ(openaclnnGetLastErrorKind(), OPENACLNN_ERROR_UNIMPLEMENTED);
  expect_success(aclDestroyScalar(complex));
}

TEST(Scalar, ACoefficientThatWouldChangeIsRefused) {
  double huge = 1e300;
  const std::array<const aclScalar*, 4> numbers = {scalar(2), scalar(300), scalar(-1),
                                                   aclCreateScalar(&huge, ACL_DOUBLE)};
  const auto [two, many, minus_one, overflowing] = numbers;
  EXPECT_THAT(add_to(tensor<int8_t>({2}), two, many), FailsWith(kInvalid, "alpha is 300"));
  EXPECT_THAT(add_to(tensor<float>({1}), two, overflowing),
              FailsWith(kInvalid, "does not fit FLOAT"));
  const Tensor bytes = tensor<uint8_t>({5});
  EXPECT_THAT(add_to(bytes, two, minus_one), Succeeds());
  EXPECT_THAT(bytes, Holds({3}));
  for (const aclScalar* number : numbers) expect_success(aclDestroyScalar(number));
}

TEST(Scalar, ADeadOneIsReported) {
  const aclScalar* dead = scalar(1);
  expect_success(aclDestroyScalar(dead));
  EXPECT_THAT(aclDestroyScalar(dead), FailsWith(kInvalid, "not a live scalar"));
  EXPECT_THAT(add_to(tensor<float>({1}), dead, dead),
              FailsWith(kInvalid, "other is not a live scalar"));
  EXPECT_THAT(add_to(tensor<float>({1}), dead, nullptr), FailsWith(kNull, "alpha is NULL"));
}

TEST(ScalarList, DestroysItsMembersAndReportsOneThatIsListedTwice) {
  const aclScalar* twice = scalar(1);
  const std::array<const aclScalar*, 4> members = {twice, nullptr, twice, scalar(2)};
  const aclScalarList* list = aclCreateScalarList(members.data(), members.size());
  uint64_t size = 0;
  expect_success(aclGetScalarListSize(list, &size));
  EXPECT_EQ(size, 4U);
  EXPECT_THAT(aclDestroyScalarList(list), FailsWith(kInvalid, "array[2]"));
  EXPECT_THAT(aclDestroyScalar(members[3]), FailsWith(kInvalid));
}

template <class Handle, class Item>
void expect_an_array(Handle* (*create)(const Item*, uint64_t),
                     aclnnStatus (*get_size)(const Handle*, uint64_t*),
                     aclnnStatus (*destroy)(const Handle*)) {
  const std::array<Item, 100> items{};
  for (const Item* given : {items.data(), static_cast<const Item*>(nullptr)}) {
    const Handle* array = create(given, items.size());
    uint64_t size = 7;
    expect_success(get_size(array, &size));
    EXPECT_EQ(size, given != nullptr ? items.size() : 0);
    EXPECT_THAT(get_size(array, nullptr), FailsWith(kNull, "size"));
    EXPECT_THAT(aclDestroyScalar(reinterpret_cast<const aclScalar*>(array)), FailsWith(kInvalid));
    expect_success(destroy(array));
    EXPECT_THAT(get_size(array, &size), FailsWith(kInvalid, "not a live"));
    EXPECT_THAT(destroy(array), FailsWith(kInvalid, "not a live"));
  }
  expect_success(destroy(nullptr));
  EXPECT_EQ(create(items.data(), uint64_t{1} << 60), nullptr);
  EXPECT_THAT(take_messages(), testing::HasSubstr("out of memory"));
  EXPECT_EQ(openaclnnGetLastErrorKind(), OPENACLNN_ERROR_MEMORY);
}

TEST(Arrays, HaveASizeAndDie) {
  expect_an_array(aclCreateIntArray, aclGetIntArraySize, aclDestroyIntArray);
  expect_an_array(aclCreateFloatArray, aclGetFloatArraySize, aclDestroyFloatArray);
  expect_an_array(aclCreateBoolArray, aclGetBoolArraySize, aclDestroyBoolArray);
}

TEST(ErrorKind, IsThatOfTheLastFailureWhateverIsUnread) {
  const auto kind_of = [](const Outcome& /*refusal*/) { return openaclnnGetLastErrorKind(); };
  const Tensor self = tensor<float>({1});
  EXPECT_EQ(kind_of(zero(tensor<uint32_t>({1}))), OPENACLNN_ERROR_TYPE);
  EXPECT_EQ(kind_of(stack({self}, 0, self)), OPENACLNN_ERROR_VALUE);
  EXPECT_EQ(kind_of(put(self, tensor<int64_t>({1}), self)), OPENACLNN_ERROR_INDEX);
  EXPECT_EQ(kind_of(zero(self)), OPENACLNN_ERROR_INDEX);
}

}  // namespace
}  // namespace openaclnn::test
