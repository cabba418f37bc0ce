// `copy` in the words of an operator. Types that differ are BOOL, integers, floats or complex.
#pragma once

#include "core/scalar.h"
#include "core/view.h"

namespace openaclnn::cpu {

// Casts `from` into `to`. They have as many elements, which pair up in row-major order, or else
// `from` is broadcast. It keeps the rule of core/overlap.h, and allocates only for an overlap, or
// for the thread's TileMemory, which the `run` of an operator has from its start.
void assign(const View& from, const View& to);

void fill(const View& to, const Scalar& value);
void fill_with_zeros(const View& to);

// Adjacent elements that do not overlap, on the calling thread: a row or a tile within a task.
void cast_elements(const void* from, DType from_type, void* to, DType to_type, int64_t count);

}  // namespace openaclnn::cpu
