// Runs a call on every instruction set, on one thread and several, and with the paths that are
// meant for large data.
#pragma once

#include "hooks/hooks.h"
#include "support/support.h"

namespace openaclnn::test {

using CpuPaths = CpuOnly;

inline constexpr aclDataType kOneTypeOfEachSize[] = {ACL_UINT8, ACL_INT16, ACL_FLOAT, ACL_DOUBLE};

// Runs `call` in every way from the same start. Afterwards its last output begins with `elements`,
// and the rest of that buffer is as it was.
void expect_on_every_path(const Call& call, const Bytes& elements, int32_t status = 0);
void expect_copies(const Tensor& x, const Tensor& out);

// A row-major view that starts `margin` elements into its buffer and has as many behind it.
Tensor padded(aclDataType dtype, const Dims& shape, int64_t margin);

// They count up from `first` and start again, so that every type holds them.
std::vector<double> small_numbers(int64_t count, double first);

// A view of a buffer of those, which ends with the view. No stride is negative.
Tensor view_of_numbers(aclDataType dtype, const Dims& shape, const Dims& strides, double first);
int64_t reach_of(const Dims& shape, const Dims& strides);

}  // namespace openaclnn::test
