// Kernels in plain C++. They serve processors with no vector target, and on the others the
// layouts and remainders that vectors do not help.
#pragma once

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu::portable {

extern const Kernels kKernels;

// Any steps at all.
void copy_strided(const Patch& patch);
// INT32 or FLOAT. The source may be the destination.
void subtract_strided(const Patch& patch, DType dtype, uint32_t scalar);

void copy_rows(const Patch& patch);
void fill_rows(const Patch& patch);
// Only the elements from position `first` on.
void weave_from(const Weave& job, int64_t first);
inline void weave(const Weave& job) { weave_from(job, 0); }
void cross(const Crossing& job);

RowKernel find_subtraction(DType dtype);
RowKernel find_cast(DType from, DType to);
Bounds find_bounds(Indices indices, int64_t count);
int64_t select_updates(const Updates& updates, const Ownership& owned);

}  // namespace openaclnn::cpu::portable
