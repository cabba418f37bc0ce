// Put's ways of checking indices and of dividing updates among threads.
#include <numeric>
#include <utility>

#include "every_path.h"
#include "support/mapping.h"

namespace openaclnn::test {
namespace {

TEST_F(CpuPaths, PutKeepsTheOrderOfDuplicates) {
  // Small targets and large ones, for this many indices, are split among threads in different ways.
  for (const int64_t side : {3, 10, 40}) {
    std::vector<double> positions;
    std::vector<float> values;
    std::vector<float> replaced(static_cast<size_t>(side * side), 1);
    std::vector<float> summed = replaced;
    for (size_t i = 0; i < 1003; ++i) {
      const size_t position = (i % 53 * 769 + i / 400) % replaced.size();
      positions.push_back(static_cast<double>(position));
      values.push_back(1000.1F / static_cast<float>(i + 1));
      replaced[position] = values.back();
      summed[position] += values.back();
    }
    for (const aclDataType index_type : {ACL_INT32, ACL_INT64}) {
      for (const Dims& strides : {Dims{side, 1}, Dims{1, side}}) {
        const auto self = [&] {
          return tensor(std::vector<float>(replaced.size(), 1)).view({side, side}, strides);
        };
        const Tensor index = tensor(index_type, positions);
        expect_on_every_path(put_call(self(), index, tensor(values), false), bytes_of(replaced));
        expect_on_every_path(put_call(self(), index, tensor(values), true), bytes_of(summed));
      }
    }
  }
}

// Most updates go to one thread, and the others have few to pick.
TEST_F(CpuPaths, PutOfUnevenlyScatteredIndicesOfEverySize) {
  constexpr int64_t kCount = 3000;
  std::vector<double> positions;
  const std::vector<double> values = small_numbers(2500, 1);
  std::vector<double> expected(kCount);
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t position = 5 + (i % 8 == 0 || i / 100 == 12 ? i * 769 % (kCount - 5) : i % 7);
    positions.push_back(static_cast<double>(position));
    expected[position] = values[i];
  }
  for (const aclDataType dtype : {ACL_UINT8, ACL_INT16, ACL_FLOAT, ACL_DOUBLE, ACL_COMPLEX128}) {
    for (const int64_t step : {1, 2, -1}) {
      const Tensor self = tensor(dtype, std::vector<double>(2 * kCount))
                              .view({kCount}, {step}, step < 0 ? kCount : 1);
      expect_on_every_path(
          put_call(self, tensor(ACL_INT64, positions), tensor(dtype, values), false),
          encode(dtype, expected));
    }
  }
}

TEST_F(CpuPaths, PutIntoAFewPlacesOfALargeTarget) {
  std::vector<double> positions(900);
  std::vector<double> counts(2000);
  for (size_t i = 0; i < positions.size(); ++i) positions[i] = static_cast<double>(i % 3 * 999);
  counts[0] = counts[999] = counts[1998] = 300;
  expect_on_every_path(
      put_call(tensor(ACL_INT32, std::vector<double>(counts.size())), tensor(ACL_INT32, positions),
               tensor(ACL_INT32, std::vector<double>(positions.size(), 1)), true),
      encode(ACL_INT32, counts));
}

// Threads skip the stretches of these that are all another's, and share only what they span.
TEST_F(CpuPaths, PutOfSortedIndicesIntoAPartOfTheTarget) {
  std::vector<double> positions;
  std::vector<double> counts(9000);
  for (size_t i = 0; i < 6000; ++i) {
    const size_t position = 4000 + i * i / 9000;
    positions.push_back(static_cast<double>(position));
    ++counts[position];
  }
  for (const aclDataType dtype : {ACL_INT16, ACL_INT64}) {
    // Later positions lie higher in the first two layouts, but not in the others.
    for (const Dims& strides : {Dims{100, 1}, Dims{203, 2}, Dims{1, 90}, Dims{-100, 1}}) {
      const Tensor self = tensor(dtype, std::vector<double>(30'000)).view({90, 100}, strides, 9000);
      expect_on_every_path(put_call(self, tensor(ACL_INT64, positions),
                                    tensor(dtype, std::vector<double>(positions.size(), 1)), true),
                           encode(dtype, counts));
    }
  }
}

// Positions are divided by the extents with reciprocals, which are least exact just below 2^31.
TEST_F(CpuPaths, PutFindsTheLastPositionsOfAHugeStridedView) {
  if (openaclnnIsStrict()) GTEST_SKIP() << "strict mode takes only device memory";
  const SparseMapping memory(size_t{1} << 31);
  for (const int64_t columns : {7, 641, 32'768, 46'341}) {
    const int64_t rows = INT32_MAX / columns;
    std::vector<int64_t> positions(40);
    std::iota(positions.begin(), positions.end(), rows * columns - 40);
    const Tensor self =
        borrowed(memory.data(), ACL_UINT8, {rows * columns}).view({rows, columns}, {1, rows});
    on_every_instruction_set([&] {
      EXPECT_THAT(put(self, tensor(positions), tensor(Bytes(40, 9))), Succeeds());
      for (const int64_t position : positions) {
        EXPECT_EQ(std::exchange(memory.data()[position % columns * rows + position / columns], 0),
                  9)
            << position;
      }
    });
  }
}

TEST_F(CpuPaths, PutWritesNothingWhereverTheBadIndexIs) {
  for (const aclDataType index_type : {ACL_INT32, ACL_INT64}) {
    for (const size_t bad : {0U, 500U, 1002U}) {
      for (const int64_t size : {8, 2000}) {
        std::vector<double> positions(1003, 1);
        positions[bad] = bad == 500 ? -1 : static_cast<double>(size);
        expect_on_every_path(put_call(noise(ACL_INT32, {size}), tensor(index_type, positions),
                                      noise(ACL_INT32, {1003}), true),
                             {}, kInvalid);
      }
    }
  }
}

TEST_F(CpuPaths, PutNamesTheFirstBadIndexOnAnyNumberOfThreads) {
  std::vector<int64_t> positions(2000, -9);
  std::fill_n(positions.begin(), 999, 0);
  const ThreadCount count(4);
  openaclnnTestShrinkThresholds(OPENACLNN_TEST_THREADED | OPENACLNN_TEST_PUT);
  EXPECT_THAT(put(noise(ACL_FLOAT, {5000}), tensor(positions), noise(ACL_FLOAT, {2000})),
              FailsWith(kInvalid, "index[999] is -9"));
  openaclnnTestShrinkThresholds(0);
}

}  // namespace
}  // namespace openaclnn::test
