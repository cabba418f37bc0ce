// What the engine does for operators that move data. Addresses have been checked. A function that
// fails, or throws std::bad_alloc, has written nothing.
#pragma once

#include <span>

#include "core/plan.h"
#include "core/status.h"

namespace openaclnn::cpu {

// Pair by pair, each of `from` goes into the first row-major positions of its partner in `to`.
void copy_pairs(Operands from, Operands to);

// Each of `values` replaces, or is added to, the row-major position in `target` that `index` gives.
Status put(const View& target, const View& index, const View& values, bool accumulate);

// The i-th input is cast to `common`, and then into position i on `axis` of `out`.
void stack(std::span<const View> inputs, size_t axis, DType common, const View& out);

// Clears every bit of the elements, which may coincide.
void clear(const View& target);

}  // namespace openaclnn::cpu
