// `scan`: the running sums or products along one axis.
#pragma once

#include "core/view.h"

namespace openaclnn::cpu {

enum class ScanOperation : uint8_t { sum, product };

// Both views are contiguous and not empty, have one shape and one real type, and do not meet.
// Floats are accumulated in DOUBLE, in the order of the axis. Throws std::bad_alloc before it
// writes.
void scan(ScanOperation operation, const View& input, size_t axis, const View& output);

}  // namespace openaclnn::cpu
