// Kernels in plain C++. They serve processors with no vector target, and on the others the
// layouts and remainders that vectors do not help.
#pragma once

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu::portable {

extern const Kernels kKernels;

// Any steps at all.
void copy_strided(const Patch& patch);

void copy_rows(const Patch& patch);
void fill_rows(const Patch& patch);
void weave(const Weave& job);
void cross(const Crossing& job);

RowKernel find_cast(DType from, DType to);
Bounds find_bounds(Indices indices, int64_t count);
int64_t select_updates(const Updates& updates, const Ownership& owned);

}  // namespace openaclnn::cpu::portable
