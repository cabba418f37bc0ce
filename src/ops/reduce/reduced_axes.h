// The axes that a reduction combines, and the rules that follow from them.
#pragma once

#include "cpu/reduce/reduce.h"
#include "ops/rules.h"

namespace openaclnn {

class ReducedAxes {
 public:
  // No `dims` means all axes.
  explicit ReducedAxes(const Operand& input, std::span<const int64_t> dims = {},
                       bool keepdim = false);
  ReducedAxes(const Operand& input, int64_t dim, bool keepdim);

  // Its type, and that it has these axes.
  Status check_input(const Plan& plan) const;
  // The same, and then an output for a result of this type.
  Status check(const Plan& plan, DType result, const Operand& out) const;

  // The rest is for axes that `check` has accepted.

  // For a reduction that has no identity.
  Status require_elements() const;

  cpu::AxisSet set() const { return axes_; }
  Extents result_shape(bool keepdim) const;
  // The number of elements behind each result.
  int64_t terms() const;

 private:
  bool contains(size_t axis) const { return (axes_ >> axis & 1) != 0; }

  const Operand& input_;
  bool keepdim_;
  cpu::AxisSet axes_ = cpu::kAllAxes;
  Status found_ = kOk;
};

}  // namespace openaclnn
