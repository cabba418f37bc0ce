#include "cpu/dense/dense.h"

#include <algorithm>

#include "core/overlap.h"
#include "cpu/dense/assign.h"

namespace openaclnn::cpu {

void Dense::use(const View& view, DType dtype, bool needs_copy) {
  if (needs_copy || view.empty() || !view.contiguous || view.dtype != dtype) {
    view_ = copy_.emplace(dtype, Extents(view));
  } else {
    view_ = view;
  }
}

DenseInput::DenseInput(const View& input, DType dtype) { read(input, dtype); }

DenseInput::DenseInput(const Operand& input, DType dtype) {
  if (input) read(*input, dtype);
}

DenseInput::DenseInput(const Operand& input) {
  if (input) read(*input, input->dtype);
}

void DenseInput::read(const View& input, DType dtype) {
  use(input, dtype, false);
  if (copy_) assign(input, *copy_);
}

DenseOutput::DenseOutput(const Plan& plan, const Operand& out, DType dtype) {
  if (out) prepare(plan, *out, *out, dtype);
}

DenseOutput::DenseOutput(const Plan& plan, const Operand& out) {
  if (out) prepare(plan, *out, *out, out->dtype);
}

DenseOutput::DenseOutput(const Plan& plan, const Operand& out, const View& arranged, DType dtype) {
  prepare(plan, *out, arranged, dtype);
}

void DenseOutput::prepare(const Plan& plan, const View& out, const View& arranged, DType dtype) {
  use(arranged, dtype, std::ranges::any_of(plan.views(), [&](const View& other) {
        return &other != &out && overlap_of(other, out) != Overlap::none;
      }));
  if (copy_) target_ = arranged;
}

void DenseOutput::finish() const {
  if (copy_ && target_) assign(*copy_, *target_);
}

}  // namespace openaclnn::cpu
