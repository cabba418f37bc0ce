// Layouts that have kernels of their own, at sizes around vector and tile edges. Each runs on every
// instruction set, on one thread and several, and with the paths that are meant for large data.
#include "hooks/hooks.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

using CpuPaths = CpuOnly;

constexpr aclDataType kOneTypeOfEachSize[] = {ACL_UINT8, ACL_INT16, ACL_FLOAT, ACL_DOUBLE};
constexpr int64_t kLengths[] = {1, 15, 16, 33, 64, 127, 257, 1031};

// Runs `call` in every way from the same start. Afterwards its last output begins with `elements`,
// and the rest of that buffer is as it was.
void expect_on_every_path(const Call& call, const Bytes& elements, int32_t status = 0) {
  constexpr uint32_t kLargeData =
      OPENACLNN_TEST_STREAMING | OPENACLNN_TEST_TILES | OPENACLNN_TEST_PUT;
  const std::pair<uint32_t, uint32_t> threads_and_thresholds[] = {
      {1, 0},
      {1, kLargeData},
      {3, OPENACLNN_TEST_THREADED},
      {4, OPENACLNN_TEST_THREADED | kLargeData}};
  const Tensor& out = call.last_output();
  const Bytes before = out.bytes();
  const TensorMatcher is_right = HoldsBytes(out.bytes_with(elements));
  Invocation invocation(call);
  for (const auto& path : threads_and_thresholds) {
    const ThreadCount count(path.first);
    openaclnnTestShrinkThresholds(path.second);
    on_every_instruction_set([&] {
      require(aclrtMemcpy(out.data, before.size(), before.data(), before.size(),
                          ACL_MEMCPY_HOST_TO_DEVICE));
      require(invocation.plan());
      EXPECT_THAT(invocation.launch_and_wait(), status == 0 ? Succeeds() : FailsWith(status));
      EXPECT_THAT(out, is_right) << call << " of " << call.arguments[0].tensors[0] << " on "
                                 << path.first << " threads with thresholds " << path.second;
    });
  }
  openaclnnTestShrinkThresholds(0);
}

void expect_copies(const Tensor& x, const Tensor& out) {
  expect_on_every_path(foreach_copy_call({x}, {out}), x.elements());
}

// A row-major view that starts `margin` elements into its buffer and has as many behind it.
Tensor padded(aclDataType dtype, const Dims& shape, int64_t margin) {
  const int64_t count = count_of(shape);
  return noise(dtype, {count + 2 * margin}).slice(margin, count).shaped(shape);
}

std::vector<double> small_numbers(int64_t count, double first) {
  std::vector<double> values(static_cast<size_t>(count));
  for (size_t i = 0; i < values.size(); ++i) values[i] = first + static_cast<double>(i % 101);
  return values;
}

TEST_F(CpuPaths, CopyAndZeroOfRunsAtAnyAlignment) {
  for (const int64_t length : kLengths) {
    for (const int64_t margin : {0, 1, 16, 63}) {
      const Tensor out = padded(ACL_UINT8, {length}, margin);
      expect_copies(padded(ACL_UINT8, {length}, 3), out);
      expect_on_every_path(zero_call(out), Bytes(static_cast<size_t>(length)));
    }
  }
}

TEST_F(CpuPaths, CopyAndZeroOfStridedViews) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t step : {2, 3, -1}) {
      const Tensor strided = noise(dtype, {400}).view({131}, {step}, step < 0 ? 200 : 9);
      expect_copies(strided, padded(dtype, {131}, 1));
      expect_copies(padded(dtype, {131}, 1), strided);
      expect_on_every_path(zero_call(strided), Bytes(strided.elements().size()));
    }
    const Tensor columns = noise(dtype, {9, 200}).view({9, 150}, {200, 1}, 7);
    expect_copies(noise(dtype, {150}).view({9, 150}, {0, 1}), columns);
    expect_copies(noise(dtype, {9}).view({9, 150}, {1, 0}), columns);
    expect_copies(noise(dtype, {1001}).view({7, 143}, {1, 7}), columns);
    expect_on_every_path(zero_call(columns), Bytes(columns.elements().size()));
  }
}

// A vector load of the last group would read past the buffer, which a sanitizer would see.
TEST_F(CpuPaths, CopyOfEveryOtherElementUpToTheEndOfTheBuffer) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    expect_copies(noise(dtype, {255}).view({128}, {2}), noise(dtype, {128}));
  }
}

TEST_F(CpuPaths, CopyOfTransposedAndPermutedViews) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const Dims& shape :
         {Dims{16, 16}, Dims{64, 64}, Dims{67, 35}, Dims{3, 130}, Dims{130, 3}}) {
      const Tensor transposed = noise(dtype, shape).view(shape, {1, shape[0]});
      expect_copies(transposed, padded(dtype, shape, 4));
      expect_copies(padded(dtype, shape, 1), transposed);
    }
    const Tensor channels_first = noise(dtype, {2, 18, 5, 7});
    expect_copies(channels_first.view({2, 5, 7, 18}, {630, 7, 1, 35}), noise(dtype, {2, 5, 7, 18}));
  }
}

// Long enough to be streamed in several parts at once, with a rest.
TEST_F(CpuPaths, CopyAndSubScalarOfLongRows) {
  constexpr int64_t kLength = 12'345;
  for (const int64_t step : {1, 2, 3, -1}) {
    const Tensor x = tensor(ACL_FLOAT, small_numbers(3 * kLength, 0))
                         .view({kLength}, {step}, step < 0 ? kLength : 0);
    const Tensor difference = tensor(ACL_FLOAT, small_numbers(3 * kLength, -7));
    const Tensor out = padded(ACL_FLOAT, {kLength}, 5);
    expect_copies(x, out);
    expect_on_every_path(foreach_sub_scalar_call({x}, tensor<float>({7}), {out}),
                         difference.view(x.shape, *x.strides, x.offset).elements());
  }
}

// Their kernels read and write past each pixel, so both buffers end with the last one.
TEST_F(CpuPaths, CopyBetweenPixelsAndPlanes) {
  constexpr int64_t kPixels = 211;
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t channels : {2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 63}) {
      const Dims pixels = {kPixels, channels};
      const Dims planes = {channels, kPixels};
      expect_copies(noise(dtype, planes).view(pixels, {1, kPixels}), noise(dtype, pixels));
      expect_copies(noise(dtype, pixels).view(planes, {1, channels}), noise(dtype, planes));
    }
  }
}

TEST_F(CpuPaths, CopyOfSomeChannelsOfEachPixel) {
  constexpr int64_t kPixels = 101;
  for (const aclDataType dtype : {ACL_UINT8, ACL_INT16}) {
    for (const int64_t pitch : {3, 4, 7}) {
      const Tensor image = noise(dtype, {(kPixels - 1) * pitch + 3});
      for (const int64_t step : {1, -1, 0}) {
        expect_copies(image.view({kPixels, 3}, {pitch, step}, 1 - step),
                      noise(dtype, {kPixels, 3}));
      }
    }
  }
}

TEST_F(CpuPaths, CopyOfRowsOfEveryShortLength) {
  for (int64_t length = 1; length <= 130; ++length) {
    expect_copies(noise(ACL_UINT8, {5, 131}).view({5, length}, {131, 1}),
                  padded(ACL_UINT8, {5, length}, 1));
  }
}

// The start of each row, up to a cache line, is done apart from the rest.
TEST_F(CpuPaths, TransposeIntoRowsThatAllStartWithinALine) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t margin : {1, 7}) {
      expect_copies(noise(dtype, {576, 19}).view({19, 576}, {1, 19}),
                    padded(dtype, {19, 576}, margin));
    }
  }
}

// When streamed, the end of each row and the start of the next are written as one.
TEST_F(CpuPaths, TransposeIntoAdjacentRowsOfWholeLines) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t margin : {0, 1, 7}) {
      const int64_t columns = 64 / std::ssize(noise(dtype, {1}).elements());
      expect_copies(noise(dtype, {columns, 41}).view({41, columns}, {1, 41}),
                    padded(dtype, {41, columns}, margin));
    }
  }
}

TEST_F(CpuPaths, PermutationsOfManyShortAxes) {
  const Dims shape = {7, 3, 5, 4, 6};
  const Dims strides = {4, 168 * 5, 168, 1, 28};
  const Tensor x = tensor(ACL_INT32, small_numbers(count_of(shape), 0)).view(shape, strides);
  const Tensor difference =
      tensor(ACL_INT32, small_numbers(count_of(shape), -7)).view(shape, strides);
  const Tensor with_gaps =
      noise(ACL_INT32, {2 * count_of(shape)}).view(shape, {720, 240, 48, 12, 2});
  for (const Tensor& out : {padded(ACL_INT32, shape, 3), with_gaps}) {
    expect_copies(x, out);
    expect_on_every_path(foreach_sub_scalar_call({x}, tensor<int32_t>({7}), {out}),
                         difference.elements());
  }
}

TEST_F(CpuPaths, CopyOfAListOfUnevenTensors) {
  const Tensor source = noise(ACL_FLOAT, {3000});
  const Tensor target = noise(ACL_FLOAT, {3000});
  Tensors x;
  Tensors out;
  int64_t end = 0;
  for (const int64_t length : {1, 0, 1500, 2, 3, 700, 0, 17}) {
    x.push_back(source.slice(end, length));
    out.push_back(target.slice(end, length));
    end += length;
  }
  x.push_back(source.slice(0, 0));
  out.push_back(target);
  expect_on_every_path(foreach_copy_call(x, out), source.slice(0, end).elements());
}

TEST_F(CpuPaths, OverlappingCopies) {
  const Tensor x = noise(ACL_FLOAT, {40, 40});
  expect_copies(x.slice(0, 1599), x.slice(1, 1599));
  expect_copies(x.slice(65, 1500), x.slice(0, 1500));
  expect_copies(x.view({40, 40}, {1, 40}), x);
}

TEST_F(CpuPaths, SubScalarIntoAShiftOfItsInput) {
  for (const int64_t shift : {-3, 3}) {
    const std::vector<double> values = small_numbers(1000, 0);
    const Tensor x = tensor(ACL_FLOAT, values);
    expect_on_every_path(
        foreach_sub_scalar_call({x.slice(3, 990)}, tensor<float>({7}), {x.slice(3 + shift, 990)}),
        tensor(ACL_FLOAT, small_numbers(1000, -7)).slice(3, 990).elements());
  }
}

TEST_F(CpuPaths, PairsThatDependOnEachOther) {
  const Tensor x = tensor(ACL_INT32, small_numbers(1031, 0));
  const Tensors five_times(5, x);
  expect_on_every_path(foreach_sub_scalar_call(five_times, tensor<int32_t>({1}), five_times),
                       encode(ACL_INT32, small_numbers(1031, -5)));
}

TEST_F(CpuPaths, SubScalarOfRunsAndStridedViews) {
  for (const aclDataType dtype : sub_scalar_types()) {
    const Tensor scalar = tensor(dtype == ACL_BF16 ? ACL_FLOAT : dtype, {7});
    const auto expect_subtracts = [&](const Tensor& x, const Tensor& out) {
      const Tensor difference = tensor(dtype, small_numbers(count_of(x.storage_dims), -7));
      expect_on_every_path(foreach_sub_scalar_call({x}, scalar, {out}),
                           difference.view(x.shape, *x.strides, x.offset).elements());
    };
    const Tensor x = tensor(dtype, small_numbers(1031, 0));
    for (const int64_t length : kLengths)
      expect_subtracts(x.slice(1031 - length, length), padded(dtype, {length}, 3));
    expect_subtracts(x.view({300}, {3}), noise(dtype, {600}).view({300}, {2}));
    expect_subtracts(x.view({33, 31}, {1, 33}), padded(dtype, {33, 31}, 1));
    expect_subtracts(x.slice(1, 1029), x.slice(1, 1029));
  }
}

TEST_F(CpuPaths, StackOnTheLastAxis) {
  for (const aclDataType dtype : {ACL_UINT8, ACL_INT16, ACL_FLOAT, ACL_DOUBLE, ACL_COMPLEX128}) {
    for (const int64_t count : {2, 3, 4, 5, 17}) {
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

TEST_F(CpuPaths, ZeroOfNibblesThatShareBytes) {
  const Tensor bytes = tensor(Bytes(1000, 0xff));
  const Tensor nibbles = bytes.as(ACL_FLOAT4_E2M1);
  Bytes expected(1000, 0xff);
  for (size_t row = 0; row < 250; ++row) {
    for (size_t at = 7 * row + 1; at < 7 * row + 7; ++at)
      expected[at / 2] &= at % 2 == 0 ? 0xf0 : 0x0f;
  }
  const ThreadCount count(4);
  openaclnnTestShrinkThresholds(OPENACLNN_TEST_THREADED | OPENACLNN_TEST_STREAMING);
  EXPECT_THAT(zero(nibbles.view({250, 6}, {7, 1}, 1)), Succeeds());
  EXPECT_THAT(bytes, HoldsBytes(expected));
  openaclnnTestShrinkThresholds(0);
}

TEST_F(CpuPaths, PutKeepsTheOrderOfDuplicates) {
  // Small targets and large ones, for this many indices, are split among threads in different ways.
  for (const int64_t side : {3, 40}) {
    std::vector<double> positions;
    std::vector<float> values;
    std::vector<float> replaced(static_cast<size_t>(side * side), 1);
    std::vector<float> summed = replaced;
    for (size_t i = 0; i < 1003; ++i) {
      const size_t position = (i / 2 * i * 7) % replaced.size();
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
    expect_on_every_path(
        put_call(tensor(dtype, std::vector<double>(counts.size())), tensor(ACL_INT64, positions),
                 tensor(dtype, std::vector<double>(positions.size(), 1)), true),
        encode(dtype, counts));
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
