// Transpositions and other permutations, at sizes around vector and tile edges.
#include "every_path.h"

namespace openaclnn::test {
namespace {

TEST_F(CpuPaths, TransposeOfColumnsWithGaps) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t step : {2, 3, 4}) {
      for (const Dims& shape : {Dims{131, 3}, Dims{70, 37}}) {
        const int64_t pitch = shape[0] * step;
        const Tensor x = noise(dtype, {shape[1] * pitch - step + 1});
        expect_copies(x.view(shape, {step, pitch}), padded(dtype, shape, 1));
        expect_copies(x.view(shape, {step, -pitch}, (shape[1] - 1) * pitch), noise(dtype, shape));
      }
    }
  }
}

TEST_F(CpuPaths, TransposeOfReversedRowsOrColumns) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const Dims& shape : {Dims{131, 3}, Dims{3, 131}, Dims{4, 140}, Dims{70, 137}}) {
      const int64_t pitch = shape[0];
      const Tensor x = noise(dtype, shape);
      expect_copies(x.view(shape, {-1, pitch}, pitch - 1), padded(dtype, shape, 1));
      expect_copies(x.view(shape, {1, -pitch}, (shape[1] - 1) * pitch), padded(dtype, shape, 1));
    }
  }
}

TEST_F(CpuPaths, TransposeOfColumnsThatLieAPageApart) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    const int64_t pitch = 4096 / size_of(dtype);
    expect_copies(noise(dtype, {66 * pitch + 131}).view({131, 67}, {1, pitch}),
                  padded(dtype, {131, 67}, 1));
  }
}

TEST_F(CpuPaths, TransposeIntoRowsWithGaps) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t step : {2, 3, 9}) {
      for (const int64_t pitch : {67, 2048}) {
        expect_copies(
            noise(dtype, {130 * pitch + 67}).view({67, 131}, {1, pitch}),
            noise(dtype, {(67 * 131 - 1) * step + 1}).view({67, 131}, {131 * step, step}));
      }
    }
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

// Both buffers end with the last pixel, so a sanitizer would see a kernel go past it.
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

TEST_F(CpuPaths, CopyOfPlanesIntoSomeChannelsOfEachPixel) {
  constexpr int64_t kPixels = 211;
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    expect_copies(noise(dtype, {3, kPixels}).view({kPixels, 3}, {1, kPixels}),
                  noise(dtype, {4 * kPixels - 1}).view({kPixels, 3}, {4, 1}));
  }
}

TEST_F(CpuPaths, TransposeIntoRowsThatAllStartWithinALine) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t margin : {1, 7}) {
      expect_copies(noise(dtype, {576, 19}).view({19, 576}, {1, 19}),
                    padded(dtype, {19, 576}, margin));
    }
  }
}

// Unless they start with a line, they are put together in a buffer before they are streamed.
TEST_F(CpuPaths, TransposeIntoAdjacentRowsOfWholeLines) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t margin : {0, 1, 7}) {
      const int64_t columns = 64 / size_of(dtype);
      expect_copies(noise(dtype, {columns, 41}).view({41, columns}, {1, 41}),
                    padded(dtype, {41, columns}, margin));
    }
  }
}

TEST_F(CpuPaths, PermutationsOfManyShortAxes) {
  const Dims shape = {7, 3, 5, 4, 6};
  const Dims strides = {4, 840, 168, 1, 28};
  const Tensor x = view_of_numbers(ACL_INT32, shape, strides, 0);
  const Tensor difference = view_of_numbers(ACL_INT32, shape, strides, -7);
  const Tensor with_gaps =
      noise(ACL_INT32, {2 * count_of(shape)}).view(shape, {720, 240, 48, 12, 2});
  for (const Tensor& out : {padded(ACL_INT32, shape, 3), with_gaps}) {
    expect_copies(x, out);
    expect_on_every_path(foreach_sub_scalar_call({x}, tensor<int32_t>({7}), {out}),
                         difference.elements());
  }
}

// Each pair is one element to a copy, but two to a subtraction or a cast.
TEST_F(CpuPaths, SubScalarAndCastOfTransposedPairs) {
  const Dims shape = {67, 45, 2};
  const auto numbers = [&](aclDataType dtype, double first) {
    return view_of_numbers(dtype, shape, {2, 134, 1}, first);
  };
  for (const int64_t pitch : {90, 93}) {
    const auto out = [&](aclDataType dtype) { return noise(dtype, {67, pitch}); };
    expect_on_every_path(
        foreach_sub_scalar_call({numbers(ACL_FLOAT16, 0)}, tensor(ACL_FLOAT16, {7}),
                                {out(ACL_FLOAT16).view(shape, {pitch, 2, 1})}),
        numbers(ACL_FLOAT16, -7).elements());
    expect_on_every_path(stack_call({numbers(ACL_FLOAT16, 0)}, 0,
                                    out(ACL_FLOAT).view({1, 67, 45, 2}, {0, pitch, 2, 1})),
                         numbers(ACL_FLOAT, 0).elements());
  }
}

// Several axes make up each run, of the source, of the destination or of both. The long ones are
// cut into tiles, of which the last is too small for vectors.
TEST_F(CpuPaths, AxesInReverseOrder) {
  for (const Dims& shape : {Dims{131, 43, 3}, Dims{3, 43, 131}, Dims{4, 5, 3, 6, 2, 7},
                            Dims{2, 9, 1025}, Dims{17, 33, 2}}) {
    Dims strides(shape.size(), 1);
    for (size_t i = 1; i < shape.size(); ++i) strides[i] = strides[i - 1] * shape[i - 1];
    for (const aclDataType dtype : kOneTypeOfEachSize)
      expect_copies(noise(dtype, shape).view(shape, strides), padded(dtype, shape, 1));
    const auto numbers = [&](aclDataType dtype, double first) {
      return view_of_numbers(dtype, shape, strides, first);
    };
    expect_on_every_path(
        foreach_sub_scalar_call({numbers(ACL_FLOAT16, 0)}, tensor(ACL_FLOAT16, {7}),
                                {padded(ACL_FLOAT16, shape, 1)}),
        numbers(ACL_FLOAT16, -7).elements());
    Dims stacked = shape;
    stacked.insert(stacked.begin(), 1);
    expect_on_every_path(stack_call({numbers(ACL_INT64, 0)}, 0, noise(ACL_DOUBLE, stacked)),
                         numbers(ACL_DOUBLE, 0).elements());
  }
}

// Many such rows conflict in the cache, and are written one by one from a buffer.
TEST_F(CpuPaths, TransposeIntoRowsThatLieHalfAPageApart) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    const int64_t pitch = 2048 / size_of(dtype);
    for (const int64_t rows : {15, 16, 37}) {
      for (const int64_t length : {pitch / 2, pitch - 1, pitch}) {
        const Tensor x = noise(dtype, {length, rows}).view({rows, length}, {1, rows});
        for (const int64_t margin : {0, 3})
          expect_copies(x, noise(dtype, {rows + 1, pitch}).view(x.shape, {pitch, 1}, margin));
      }
    }
  }
}

TEST_F(CpuPaths, PermutationsOfShortAxesBesideOneThatStepsByPages) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    const int64_t page = 4096 / size_of(dtype);
    const Tensor memory = noise(dtype, {20, page});
    for (const int64_t columns : {5, 9}) {
      for (const Tensor& x : {memory.view({19, 7, columns}, {page, 1, 8}),
                              memory.view({19, 7, columns}, {8, 1, page})})
        expect_copies(x, padded(dtype, x.shape, 1));
    }
  }
}

}  // namespace
}  // namespace openaclnn::test
