#include <algorithm>
#include <cmath>

#include "cpu/kernels/element.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "cpu/maths/generated/reductions.h"
#include "cpu/reduce/reduce.h"
#include "ops/foreach_rules.h"
#include "ops/generated/foreach.h"

namespace openaclnn {

Status ForeachNonFiniteCheckAndUnscale::check() const {
  TRY(require_supported_dtype(plan, scaled_grads));
  TRY(require_dtype(found_inf, {ACL_FLOAT}));
  TRY(require_dtype(inv_scale, {ACL_FLOAT}));
  TRY(require_one_dtype(scaled_grads));
  TRY(require_one_element(kTilingError, {"foundInf"}, *found_inf));
  return require_one_element(kTilingError, {"invScale"}, *inv_scale);
}

Status ForeachNonFiniteCheckAndUnscale::run() const {
  if (scaled_grads.empty()) return kOk;
  const DType dtype = scaled_grads[0].dtype;
  const cpu::Totals largest = cpu::reduce({cpu::kLargestMagnitude, dtype}, scaled_grads);

  const Scalar factor(inv_scale->first(), ACL_FLOAT);
  cpu::map(cpu::kMulTS, dtype, {scaled_grads, factor}, scaled_grads);
  if (!std::ranges::all_of(largest.all(), [](cpu::Total each) { return std::isfinite(each.real); }))
    cpu::store(1.0F, found_inf->first());
  return kOk;
}

}  // namespace openaclnn
