#include "cpu/scan/scan_kernels.h"

#include <functional>

#include "cpu/maths/prelude.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/scan/scan_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

template <class Combine, int kIdentity, class Element, class Wide>
void scan_tile(const ScanTile& tile) {
  const auto* HWY_RESTRICT from = static_cast<const Element*>(tile.from);
  auto* HWY_RESTRICT to = static_cast<Element*>(tile.to);
  auto* HWY_RESTRICT totals = static_cast<Wide*>(tile.totals);
  const int64_t rows = tile.rows;
  const int64_t columns = tile.columns;
  if (tile.is_first) std::fill_n(totals, columns, kIdentity);

  if (columns == 1) {
    Wide total = *totals;  // In a register, since each step waits for the last.
    for (int64_t r = 0; r < rows; ++r) {
      total = Combine()(total, from[r]);
      to[r] = static_cast<Element>(total);
    }
    *totals = total;
    return;
  }
  for (int64_t r = 0; r < rows; ++r, from += columns, to += columns) {
    for (int64_t i = 0; i < columns; ++i) {
      totals[i] = Combine()(totals[i], from[i]);
      to[i] = static_cast<Element>(totals[i]);
    }
  }
}

// INT64 goes by its unsigned twin, which wraps.
template <class Combine, int kIdentity>
constexpr ScanKernels kScansWith = {scan_tile<Combine, kIdentity, float, double>,
                                    scan_tile<Combine, kIdentity, double, double>,
                                    scan_tile<Combine, kIdentity, uint64_t, uint64_t>};

// The compiler vectorises these by itself.
template <bool kVectors>
constexpr std::array kScans = {kScansWith<std::plus<>, 0>, kScansWith<std::multiplies<>, 1>};

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {
constinit const ByTarget<std::array<ScanKernels, 2>> kScanKernels =
    OPENACLNN_FOR_EACH_TARGET(kScans);
}  // namespace openaclnn::cpu
#endif
