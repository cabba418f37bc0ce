#include "ops/reduce/reduced_axes.h"

namespace openaclnn {

ReducedAxes::ReducedAxes(const Operand& input, std::span<const int64_t> dims, bool keepdim)
    : input_(input), keepdim_(keepdim) {
  if (!dims.empty()) found_ = find_axes("dims", dims, *input, axes_);
}

ReducedAxes::ReducedAxes(const Operand& input, int64_t dim, bool keepdim)
    : input_(input), keepdim_(keepdim) {
  found_ = require_axis({"dim"}, dim, *input);
  if (found_.ok()) axes_ = cpu::AxisSet{1} << checked_axis(dim, *input);
}

Status ReducedAxes::check_input(const Plan& plan) const {
  TRY(found_);
  return require_supported_dtype(plan, input_);
}

Status ReducedAxes::check(const Plan& plan, DType result, const Operand& out) const {
  TRY(check_input(plan));
  return require_result(result, result_shape(keepdim_), out);
}

Status ReducedAxes::require_elements() const {
  if (terms() > 0) return kOk;
  return invalid("{} has shape {}, but the axes that are reduced need at least one element",
                 input_.name(), Shape{input_->axes()});
}

Extents ReducedAxes::result_shape(bool keepdim) const {
  Extents shape;
  for (size_t i = 0; i < input_->rank; ++i) {
    if (!contains(i) || keepdim) shape.push_back(contains(i) ? 1 : input_->axes()[i].extent);
  }
  return shape;
}

int64_t ReducedAxes::terms() const {
  Extents reduced;
  for (size_t i = 0; i < input_->rank; ++i) {
    if (contains(i)) reduced.push_back(input_->axes()[i].extent);
  }
  return reduced.count();
}

}  // namespace openaclnn
