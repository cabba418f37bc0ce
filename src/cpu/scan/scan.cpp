#include "cpu/scan/scan.h"

#include <algorithm>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/pieces.h"
#include "cpu/scan/scan_kernels.h"

namespace openaclnn::cpu {
namespace {

constexpr int64_t kScanTileElements = 1024;
constexpr int64_t kScanTileBytes = kScanTileElements * 8;

DType scanned_type(DType dtype) { return is_float(dtype) ? computed_type(dtype) : ACL_INT64; }

ScanKernels::Kernel scan_kernel(ScanOperation operation, DType scanned) {
  const ScanKernels& kernels = kScanKernels.current()[static_cast<size_t>(operation)];
  if (scanned == ACL_INT64) return kernels.integers;
  return scanned == ACL_FLOAT ? kernels.floats : kernels.doubles;
}

}  // namespace

// The tensor is [outer, length, inner]. An item is a block of its columns, for one of `outer`.
void scan(ScanOperation operation, const View& input, size_t axis, const View& output) {
  const Extents shape = input.rank == 0 ? Extents{1} : Extents(input);
  const int64_t length = shape[axis];
  const int64_t inner = shape.count(axis + 1, shape.size());
  const int64_t width = std::min(inner, kScanTileElements);
  const int64_t height = kScanTileElements / width;  // Several rows only if they are whole.
  const int64_t blocks = divide_up(inner, width);
  const DType scanned = scanned_type(input.dtype);
  const ScanKernels::Kernel kernel = scan_kernel(operation, scanned);

  const Parallel parallel(shape.count(0, axis) * blocks, length * width * 16, 3 * kScanTileBytes);
  parallel.run([&](int64_t first, int64_t end, std::byte* totals) {
    std::byte* const terms = totals + kScanTileBytes;
    std::byte* const results = terms + kScanTileBytes;
    for (int64_t item = first; item < end; ++item) {
      const int64_t column = item % blocks * width;
      const int64_t columns = std::min(width, inner - column);
      for (int64_t row = 0; row < length; row += height) {
        const int64_t rows = std::min(height, length - row);
        const int64_t offset = ((item / blocks * length + row) * inner + column) * input.size;
        const std::byte* const from = input.first() + offset;
        std::byte* const to = output.first() + offset;
        if (scanned == input.dtype) {
          kernel({from, to, totals, rows, columns, row == 0});
        } else {
          cast_elements(from, input.dtype, terms, scanned, rows * columns);
          kernel({terms, results, totals, rows, columns, row == 0});
          cast_elements(results, scanned, to, output.dtype, rows * columns);
        }
      }
    }
  });
}

}  // namespace openaclnn::cpu
