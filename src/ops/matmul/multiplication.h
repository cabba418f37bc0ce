// The rules and the computation that the matrix products share.
#pragma once

#include "core/extents.h"
#include "core/plan.h"

namespace openaclnn {

// out = alpha * a @ b + beta * addend, where @ is PyTorch's matmul.
struct Multiplication {
  static constexpr int kAnyRank = 0;

  struct Sum {
    Operand addend;
    const Scalar& beta;
    const Scalar& alpha;
    bool over_batch = false;  // Whether the products of the batch are added up.
  };

  Status check() const;
  Status run() const;

  const Plan& plan;
  Operand a;
  int a_rank;
  Operand b;
  int b_rank;
  Operand out;
  int8_t cube_math_type = 0;
  std::optional<Sum> sum = {};
};

// The batch axes of two operands, which are all but their last two, once they are broadcast.
Status find_batch(const Operand& a, const Operand& b, Extents& batch);

// For `alpha` or `beta`.
Status require_coefficient(const char* name, const Scalar& value, DType result);

}  // namespace openaclnn
