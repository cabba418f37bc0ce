// The innermost loops of `scan`.
#pragma once

#include <array>
#include <cstdint>

#include "cpu/maths/by_target.h"

namespace openaclnn::cpu {

// Rows of adjacent elements with no gaps, which are scanned down their columns.
struct ScanTile {
  const void* from;
  void* to;
  void* totals;  // A DOUBLE or INT64 for each column, which carries on to the next tile.
  int64_t rows;
  int64_t columns;
  bool is_first;  // Whether the totals have yet to be set.
};

struct ScanKernels {
  using Kernel = void (*)(const ScanTile&);

  Kernel floats;
  Kernel doubles;
  Kernel integers;  // INT64.
};

// For each ScanOperation.
extern const ByTarget<std::array<ScanKernels, 2>> kScanKernels;

}  // namespace openaclnn::cpu
