#include <cmath>

#include "cpu/kernels/element.h"
#include "ops/generated/optimizer.h"
#include "ops/rules.h"

namespace openaclnn {

Status AmpUpdateScale::check() const {
  TRY(describe_omitted(ACL_FLOAT, Extents(*scale), new_scale));
  TRY(describe_omitted(ACL_INT32, Extents(*tracker), new_tracker));
  for (const Operand& real : {scale, found_inf, new_scale}) {
    TRY(require_dtype(real, {ACL_FLOAT}));
    TRY(require_one_element(real));
  }
  for (const Operand& count : {tracker, new_tracker}) {
    TRY(require_dtype(count, {ACL_INT32}));
    TRY(require_one_element(count));
  }
  return kOk;
}

Status AmpUpdateScale::run() const {
  auto factor = cpu::load<float>(scale->first());
  int64_t good_steps = int64_t{cpu::load<int32_t>(tracker->first())} + 1;
  if (cpu::load<float>(found_inf->first()) != 0) {
    factor = static_cast<float>(factor * backoff);
    good_steps = 0;
  } else if (good_steps == interval) {
    if (const auto grown = static_cast<float>(factor * growth); std::isfinite(grown))
      factor = grown;
    good_steps = 0;
  }
  cpu::store(factor, new_scale->first());
  cpu::store(static_cast<int32_t>(good_steps), new_tracker->first());
  return kOk;
}

}  // namespace openaclnn
