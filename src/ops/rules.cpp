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

Status require_on_chip(const Operands& operands, const Support& support, const Chip& chip) {
  const DTypeSet allowed = types_on(chip.family, support);
  if (allowed.empty()) return invalid("{} (OPENACLNN_SOC) does not have this operator", chip.name);
  for (const View& view : operands) {
    if (!allowed.contains(view.dtype)) {
      return invalid("{} has dtype {}, but on {} (OPENACLNN_SOC) it needs one of {}",
                     operands.label(view), view.dtype, chip.name, allowed);
    }
  }
  return kOk;
}

}  // namespace openaclnn
