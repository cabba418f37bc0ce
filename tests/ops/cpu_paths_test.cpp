// Copying, subtracting and zeroing: the layouts that have kernels of their own, at sizes around
// vector and tile edges.
#include <sys/mman.h>

#include "every_path.h"

namespace openaclnn::test {
namespace {

constexpr aclDataType kOneTypeOfEachSize[] = {ACL_UINT8, ACL_INT16, ACL_FLOAT, ACL_DOUBLE};
constexpr int64_t kLengths[] = {1, 15, 16, 33, 64, 127, 257, 1031};

void expect_copies(const Tensor& x, const Tensor& out) {
  expect_on_every_path(foreach_copy_call({x}, {out}), x.elements());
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

// The gaps stay as they were, whichever element is the last that a masked store takes.
TEST_F(CpuPaths, CopyFillAndZeroIntoRowsWithGaps) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t step : {2, 3, 5, 10, 21, 22}) {
      for (const Dims& shape : {Dims{4, 32}, Dims{3, 47}, Dims{1, 145}, Dims{67, 2}, Dims{29, 5}}) {
        const int64_t pitch = shape[1] * step + 1;
        const Tensor out = noise(dtype, {shape[0] * pitch - step}).view(shape, {pitch, step});
        expect_copies(noise(dtype, shape), out);
        expect_copies(noise(dtype, {shape[0]}).view(shape, {1, 0}), out);
        expect_copies(noise(dtype, {shape[1]}).view(shape, {0, 1}), out);
        // Sources with smaller, equal and larger gaps, which end with their buffers.
        for (const int64_t from : {step - 1, step, step + 1}) {
          const int64_t row = shape[1] * from + 1;
          expect_copies(noise(dtype, {shape[0] * row - from}).view(shape, {row, from}), out);
        }
        expect_on_every_path(zero_call(out), Bytes(out.elements().size()));
      }
    }
  }
}

TEST_F(CpuPaths, FewElementsOnEitherSideOfTheShortPath) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t length : {1, 16, 32, 33}) {
      for (const int64_t step : {1, -2}) {
        const Dims shape{2, 1, 4, length};
        const Tensor strided = noise(dtype, {800}).view(shape, {-100, INT64_MAX, 200, step}, 164);
        expect_copies(strided, padded(dtype, shape, 1));
        expect_copies(padded(dtype, shape, 1), strided);
        expect_copies(noise(dtype, shape).view(shape, {1, 0, 2, 8}), strided);
        expect_on_every_path(zero_call(strided), Bytes(strided.elements().size()));
      }
    }
  }
}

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

TEST_F(CpuPaths, TransposeOfColumnsThatLieAPageApart) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    const int64_t pitch = 4096 / std::ssize(noise(dtype, {1}).elements());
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

TEST_F(CpuPaths, CopyAndZeroOfShortRowsThatLieAPageApart) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    const int64_t pitch = 4096 / std::ssize(noise(dtype, {1}).elements());
    for (const int64_t step : {1, 2}) {
      for (const int64_t length : {1, 5, 24}) {
        const Tensor rows =
            noise(dtype, {20 * pitch + (length - 1) * step + 1}).view({21, length}, {pitch, step});
        expect_copies(rows, noise(dtype, rows.shape));
        expect_copies(noise(dtype, rows.shape), rows);
        expect_on_every_path(zero_call(rows), Bytes(rows.elements().size()));
      }
    }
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

// Long enough to be streamed in several parts at once with a rest, or else to fill several tiles.
TEST_F(CpuPaths, CopyAndSubScalarOfLongRows) {
  constexpr int64_t kLength = 12'345;
  for (const int64_t step : {1, 2, 3, -1}) {
    const Tensor x = tensor(ACL_FLOAT, small_numbers(3 * kLength, 0))
                         .view({kLength}, {step}, step < 0 ? kLength : 0);
    const Tensor difference = tensor(ACL_FLOAT, small_numbers(3 * kLength, -7));
    const Tensor out = padded(ACL_FLOAT, {kLength}, 5);
    expect_copies(x, out);
    expect_on_every_path(foreach_sub_scalar_call({x}, tensor<float>({7}), {out}),
                         difference.view(x.shape, {step}, x.offset).elements());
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

TEST_F(CpuPaths, CopyOfPlanesIntoSomeChannelsOfEachPixel) {
  constexpr int64_t kPixels = 211;
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    expect_copies(noise(dtype, {3, kPixels}).view({kPixels, 3}, {1, kPixels}),
                  noise(dtype, {4 * kPixels - 1}).view({kPixels, 3}, {4, 1}));
  }
}

TEST_F(CpuPaths, CopyOfRowsOfEveryShortLength) {
  for (int64_t length = 1; length <= 200; ++length) {
    expect_copies(noise(ACL_UINT8, {5, 201}).view({5, length}, {201, 1}),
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
  const Dims strides = {4, 840, 168, 1, 28};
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
      return tensor(dtype, small_numbers(count_of(shape), first)).view(shape, strides);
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

// Some machines take these in pieces, whose order matters if the two overlap.
TEST_F(CpuPaths, CopyToALittleFurtherIntoAPage) {
  constexpr int64_t kPage = 4096;
  constexpr int64_t kStart = 4 * kPage;
  const Tensor memory = noise(ACL_UINT8, {12 * kPage});
  for (const int64_t length : {2049, 4096, 10'001}) {
    for (const int64_t pages : {-4, -1, 0, 1, 4}) {
      for (const int64_t further : {1, 16, 63})
        expect_copies(memory.slice(kStart, length),
                      memory.slice(kStart + pages * kPage + further, length));
    }
  }
}

TEST_F(CpuPaths, CopyOntoItselfWritesNothing) {
  if (openaclnnIsStrict()) GTEST_SKIP() << "strict mode takes only device memory";
  constexpr size_t kBytes = 1 << 20;
  void* read_only = mmap(nullptr, kBytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(read_only, MAP_FAILED);
  for (const int64_t length : {16, 256, 1 << 20}) {
    const Tensor x = borrowed(read_only, ACL_UINT8, {length});
    EXPECT_THAT(foreach_copy({x}, {x}), Succeeds());
  }
  munmap(read_only, kBytes);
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

// Long rows are not packed, so their tiles may be larger than the buffers. Short ones are.
TEST_F(CpuPaths, SubScalarOfManyRows) {
  for (const Dims& shape : {Dims{300, 47}, Dims{300, 48}, Dims{3, 8200}}) {
    const auto rows = [&](double first) {
      return tensor(ACL_FLOAT16, small_numbers(shape[0] * (shape[1] + 1), first))
          .view(shape, {shape[1] + 1, 1});
    };
    expect_on_every_path(foreach_sub_scalar_call({rows(0)}, tensor(ACL_FLOAT16, {7}),
                                                 {padded(ACL_FLOAT16, shape, 1)}),
                         rows(-7).elements());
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

}  // namespace
}  // namespace openaclnn::test
