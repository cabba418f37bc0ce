// Broadcast sources, whose repetitions are copied from the output itself.
#include "every_path.h"

namespace openaclnn::test {
namespace {

void expect_copies_subtracts_and_casts(const Dims& shape, const Dims& strides) {
  const auto numbers = [&](aclDataType dtype, double first) {
    return view_of_numbers(dtype, shape, strides, first);
  };
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    expect_copies(noise(dtype, {reach_of(shape, strides)}).view(shape, strides),
                  padded(dtype, shape, 1));
  }
  expect_on_every_path(foreach_sub_scalar_call({numbers(ACL_FLOAT16, 0)}, tensor(ACL_FLOAT16, {7}),
                                               {padded(ACL_FLOAT16, shape, 1)}),
                       numbers(ACL_FLOAT16, -7).elements());
  Dims stacked = shape;
  stacked.insert(stacked.begin(), 1);
  expect_on_every_path(stack_call({numbers(ACL_UINT8, 0)}, 0, noise(ACL_FLOAT, stacked)),
                       numbers(ACL_FLOAT, 0).elements());
}

// The last tile has one copy, or one element of each row.
TEST_F(CpuPaths, BroadcastOfAColumn) {
  expect_copies_subtracts_and_casts({33, 129}, {0, 7});
  expect_copies_subtracts_and_casts({2, 4097}, {0, 5});
}

TEST_F(CpuPaths, BroadcastOfPermutedAxes) {
  expect_copies_subtracts_and_casts({5, 9, 41, 3}, {123, 0, 1, 41});
  expect_copies_subtracts_and_casts({3, 2, 4, 150}, {0, 1, 0, 2});
}

TEST_F(CpuPaths, BroadcastOfAColumnIntoRowsWithPadding) {
  const Tensor x = noise(ACL_FLOAT, {196}).view({70, 40}, {0, 5});
  expect_copies(x, noise(ACL_FLOAT, {70, 43}).view(x.shape, {43, 1}, 3));
  expect_copies(x, noise(ACL_FLOAT, {70, 43}).view(x.shape, {-43, -1}, 70 * 43 - 1));
}

// With and without rows left over after the last long one.
TEST_F(CpuPaths, BroadcastOfAShortRow) {
  for (const int64_t rows : {1280, 1535}) {
    for (const int64_t length : {3, 7}) expect_copies_subtracts_and_casts({rows, length}, {0, 1});
  }
  expect_copies_subtracts_and_casts({2, 1300, 3}, {3, 0, 1});
}

TEST_F(CpuPaths, BroadcastAlongRowsOfEveryShortLength) {
  for (int64_t length = 2; length <= 200; ++length)
    expect_copies(noise(ACL_UINT8, {67}).view({67, length}, {1, 0}),
                  padded(ACL_UINT8, {67, length}, 1));
  for (int64_t length = 2; length <= 25; ++length)
    expect_copies(noise(ACL_DOUBLE, {67}).view({67, length}, {1, 0}),
                  padded(ACL_DOUBLE, {67, length}, 1));
}

}  // namespace
}  // namespace openaclnn::test
