// Rules that several operators have.
#pragma once

#include "core/chip.h"
#include "core/plan.h"
#include "core/status.h"

namespace openaclnn {

// The rank that the vendor's kernels go up to.
inline constexpr int kMaxKernelRank = 8;

// An operator's data types, and those left on each family of chips. None means that the family
// lacks the operator.
struct Support {
  DTypeSet all;
  DTypeSet atlas_training_inference = {};
  DTypeSet atlas_200i_500_a2 = {};
  DTypeSet atlas_a2_a3 = {};
  DTypeSet ascend_950 = {};
};

// These two name the first operand that breaks the rule.
[[gnu::cold]] Status refuse_dtype(const Operands& operands, DTypeSet allowed, const Chip* chip);
[[gnu::cold]] Status refuse_rank(int32_t code, const Operands& operands, int max_rank);

// With a chip, `allowed` is what that chip has.
inline Status require_dtype(const Operands& operands, DTypeSet allowed,
                            const Chip* chip = nullptr) {
  return operands.traits().dtypes().without(allowed).empty()
             ? kOk
             : refuse_dtype(operands, allowed, chip);
}

Status require_on_chip(const Operands& operands, const Support& support, const Chip& chip);

inline Status require_dtype(const Operands& operands, const Support& support, const Chip* chip) {
  TRY(require_dtype(operands, support.all));
  return chip != nullptr ? require_on_chip(operands, support, *chip) : kOk;
}

inline Status require_rank(int32_t code, const Operands& operands, int max_rank) {
  return operands.traits().any_rank_above(max_rank) ? refuse_rank(code, operands, max_rank) : kOk;
}

inline Status require_same_dtype(int32_t code, Label label, const View& view, Label other_label,
                                 const View& other) {
  if (view.dtype == other.dtype) return kOk;
  return of_kind(OPENACLNN_ERROR_TYPE, fail(code, "{} has dtype {}, but needs that of {}, {}",
                                            label, view.dtype, other_label, other.dtype));
}

}  // namespace openaclnn
