// Copying, subtracting and zeroing row by row: the layouts that have kernels of their own, at sizes
// around vector and tile edges.
#include <sys/mman.h>

#include "every_path.h"

namespace openaclnn::test {
namespace {

constexpr int64_t kLengths[] = {1, 15, 16, 33, 64, 127, 257, 1031};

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

// The gaps stay as they were, whatever the steps and lengths.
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
    for (const int64_t length : {1, 16, 24, 25}) {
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

TEST_F(CpuPaths, CopyAndZeroOfShortRowsThatLieAPageApart) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    const int64_t pitch = 4096 / size_of(dtype);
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
TEST_F(CpuPaths, CopyOfEveryFewElementsFromEndToEndOfTheBuffer) {
  for (const aclDataType dtype : kOneTypeOfEachSize) {
    for (const int64_t length : {128, 129, 640}) {
      for (int64_t step = 2; step <= 8; ++step) {
        const int64_t last = (length - 1) * step;
        const Tensor buffer = noise(dtype, {last + 1});
        expect_copies(buffer.view({length}, {step}), noise(dtype, {length}));
        expect_copies(buffer.view({length}, {-step}, last), noise(dtype, {length}));
      }
    }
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

TEST_F(CpuPaths, CopyOfSomeChannelsOfEachPixelInEitherDirection) {
  constexpr int64_t kPixels = 101;
  for (const aclDataType dtype : {ACL_UINT8, ACL_INT16, ACL_FLOAT}) {
    for (const int64_t pitch : {3, 4, 7, 20}) {
      const Tensor image = noise(dtype, {(kPixels - 1) * pitch + 3});
      for (const int64_t step : {1, -1, 0}) {
        expect_copies(image.view({kPixels, 3}, {pitch, step}, 1 - step),
                      noise(dtype, {kPixels, 3}));
        expect_copies(image.view({kPixels, 3}, {-pitch, step}, (kPixels - 1) * pitch + 1 - step),
                      noise(dtype, {kPixels, 3}));
      }
    }
  }
}

TEST_F(CpuPaths, CopyOfRowsOfEveryShortLength) {
  for (int64_t length = 1; length <= 200; ++length) {
    expect_copies(noise(ACL_UINT8, {5, 201}).view({5, length}, {201, 1}),
                  padded(ACL_UINT8, {5, length}, 1));
  }
}

// They are streamed if they make whole lines.
TEST_F(CpuPaths, CopyOfShortRowsOfWholeVectors) {
  constexpr int64_t kRows = 67;
  for (const int64_t length : {16, 48, 64, 192, 1024, 1088}) {
    const Tensor x = noise(ACL_UINT8, {kRows, length + 3}).view({kRows, length}, {length + 3, 1});
    for (const int64_t margin : {0, 8, 16}) {
      expect_copies(x, padded(ACL_UINT8, x.shape, margin));
      for (const int64_t pitch : {length + 16, length + 64})
        expect_copies(x, noise(ACL_UINT8, {kRows, pitch}).view(x.shape, {pitch, 1}, margin));
    }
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

// Short rows are packed together, and long ones are not.
TEST_F(CpuPaths, SubScalarOfManyRows) {
  for (const Dims& shape : {Dims{300, 47}, Dims{300, 48}, Dims{3, 8200}}) {
    const auto rows = [&](double first) {
      return view_of_numbers(ACL_FLOAT16, shape, {shape[1] + 1, 1}, first);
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
