#include "ops/rules.h"

namespace openaclnn {
namespace {

DTypeSet types_on(Family family, const Support& support) {
  switch (family) {
    case Family::atlas_training_inference:
      return support.atlas_training_inference;
    case Family::atlas_200i_500_a2:
      return support.atlas_200i_500_a2;
    case Family::atlas_a2_a3:
      return support.atlas_a2_a3;
    case Family::ascend_950:
      break;
  }
  return support.ascend_950;
}

}  // namespace

Status require_dtype(const Operands& operands, DTypeSet allowed) {
  for (const View& view : operands) {
    if (!allowed.contains(view.dtype)) {
      return invalid("{} has dtype {}, but needs one of {}", operands.label(view), view.dtype,
                     allowed);
    }
  }
  return kOk;
}

Status require_dtype(const Operands& operands, const Support& support, const Chip* chip) {
  TRY(require_dtype(operands, support.all));
  if (chip == nullptr) return kOk;

  const DTypeSet allowed = types_on(chip->family, support);
  if (allowed.empty()) return invalid("{} (OPENACLNN_SOC) does not have this operator", chip->name);
  for (const View& view : operands) {
    if (!allowed.contains(view.dtype)) {
      return invalid("{} has dtype {}, but on {} (OPENACLNN_SOC) it needs one of {}",
                     operands.label(view), view.dtype, chip->name, allowed);
    }
  }
  return kOk;
}

Status require_rank(int32_t code, const Operands& operands, int max_rank) {
  for (const View& view : operands) {
    if (view.rank > max_rank) {
      return fail(code, "{} has rank {}, but may have at most {}", operands.label(view), view.rank,
                  max_rank);
    }
  }
  return kOk;
}

}  // namespace openaclnn
