// Stack's ways of weaving its inputs, with and without casts.
#include "every_path.h"

namespace openaclnn::test {
namespace {

TEST_F(CpuPaths, StackOnTheLastAxis) {
  for (const aclDataType dtype : {ACL_UINT8, ACL_INT16, ACL_FLOAT, ACL_DOUBLE, ACL_COMPLEX128}) {
    for (const int64_t count : {2, 3, 4, 5, 16, 17}) {
      constexpr int64_t kLength = 197;
      const Tensor rows = noise(dtype, {count, kLength});
      Tensors inputs;
      for (int64_t i = 0; i < count; ++i) inputs.push_back(rows.slice(i * kLength, kLength));
      expect_on_every_path(stack_call(inputs, -1, padded(dtype, {kLength, count}, count % 3)),
                           rows.view({kLength, count}, {1, kLength}).elements());
    }
  }
}

TEST_F(CpuPaths, StackOnAMiddleAxis) {
  constexpr int64_t kRows = 23;
  for (const int64_t count : {2, 70}) {
    for (const int64_t piece : {3, 12, 16, 40, 100, 600, 2049}) {
      const Tensor all = noise(ACL_UINT8, {count, kRows, piece});
      Tensors inputs;
      for (int64_t i = 0; i < count; ++i)
        inputs.push_back(all.slice(i * kRows * piece, kRows * piece).shaped({kRows, piece}));
      const Dims shape = {kRows, count, piece};
      expect_on_every_path(stack_call(inputs, 1, padded(ACL_UINT8, shape, 1)),
                           all.view(shape, {piece, kRows * piece, 1}).elements());
    }
  }
}

TEST_F(CpuPaths, StackOfInputsWithDifferentStrides) {
  for (const int64_t count : {3, 19}) {
    Tensors inputs;
    Bytes slices;
    for (int64_t i = 0; i < count; ++i) {
      inputs.push_back(
          noise(ACL_FLOAT, {40, 50}).view({37, 21}, i % 2 == 0 ? Dims{1, 40} : Dims{50, 2}));
      std::ranges::copy(inputs.back().elements(), std::back_inserter(slices));
    }
    const Tensor all = tensor(slices).as(ACL_FLOAT);
    expect_on_every_path(stack_call(inputs, 2, padded(ACL_FLOAT, {37, 21, count}, 1)),
                         all.view({37, 21, count}, {21, 1, 777}).elements());
    expect_on_every_path(stack_call(inputs, 1, padded(ACL_FLOAT, {37, count, 21}, 1)),
                         all.view({37, count, 21}, {21, 777, 1}).elements());
  }
}

TEST_F(CpuPaths, StackIntoSomeChannelsOfEachPixel) {
  constexpr int64_t kPixels = 211;
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t count : {2, 3, 4}) {
      const Tensor all = noise(dtype, {count, kPixels, 2});
      Tensors inputs;
      for (int64_t i = 0; i < count; ++i)
        inputs.push_back(all.view({kPixels}, {2}, 2 * kPixels * i));
      const Dims shape = {kPixels, count};
      expect_on_every_path(stack_call(inputs, 1, noise(dtype, {kPixels, 6}).view(shape, {6, 1})),
                           all.view(shape, {2, 2 * kPixels}).elements());
    }
  }
}

TEST_F(CpuPaths, StackWithCasts) {
  for (const aclDataType dtype : {ACL_UINT8, ACL_INT32, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE}) {
    const std::vector<double> values = small_numbers(1111, 0);
    const Tensors inputs = {tensor(dtype, values), tensor(ACL_FLOAT, values)};
    for (const aclDataType to : {ACL_FLOAT, ACL_BF16}) {
      const Tensor row = tensor(to, values);
      expect_on_every_path(stack_call(inputs, 0, padded(to, {2, 1111}, 1)),
                           row.view({2, 1111}, {0, 1}).elements());
      expect_on_every_path(stack_call(inputs, 1, padded(to, {1111, 2}, 1)),
                           row.view({1111, 2}, {1, 0}).elements());
    }
  }
}

}  // namespace
}  // namespace openaclnn::test
