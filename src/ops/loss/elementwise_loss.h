// A loss that compares each element of a prediction with that of a target, and may then be reduced.
#pragma once

#include <array>
#include <optional>

#include "core/plan.h"
#include "cpu/maths/maths.h"

namespace openaclnn {

// Its functors take the prediction, the target, the weights and the option, in this order.
struct ElementwiseLoss {
  Status check(const Operand& out) const;
  Status run(const cpu::MapMaths& maths, const View& out) const;

  // `input` is the one that the gradient is of.
  Status check_gradient(const Operand& grad_output, const Operand& input, const Operand& out) const;
  Status run_gradient(const cpu::MapMaths& maths, const View& grad_output, const View& input,
                      const View& out) const;

  const Plan& plan;
  const Operand& self;
  const Operand& target;
  int64_t reduction;
  std::array<const Operand*, 2> weights = {};  // Those that it takes. An absent one is 1.
  std::optional<double> option = {};
};

}  // namespace openaclnn
