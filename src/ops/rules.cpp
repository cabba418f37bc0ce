#include "ops/rules.h"

#include <algorithm>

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
  return require_dtype(operands, allowed, &chip);
}

Status refuse_dtype(const Operands& operands, DTypeSet allowed, const Chip* chip) {
  const View& view = *std::ranges::find_if(
      operands, [&](const View& member) { return !allowed.contains(member.dtype); });
  Text where;
  if (chip != nullptr) where.format(" on {} (OPENACLNN_SOC) it", chip->name);
  return bad_type("{} has dtype {}, but{} needs one of {}", operands.label(view), view.dtype,
                  where.view(), allowed);
}

Status refuse_rank(int32_t code, const Operands& operands, int max_rank) {
  const View& view =
      *std::ranges::find_if(operands, [&](const View& member) { return member.rank > max_rank; });
  return fail(code, "{} has rank {}, but may have at most {}", operands.label(view), view.rank,
              max_rank);
}

}  // namespace openaclnn
