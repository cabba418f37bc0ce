#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "ops/foreach_rules.h"
#include "ops/generated/foreach.h"

namespace openaclnn {

Status ForeachZeroInplace::check() const {
  TRY(require_supported_dtype(plan, x));
  return require_one_dtype(x);
}

Status ForeachZeroInplace::run() const {
  if (x.empty()) return kOk;
  const Scalar zero;
  const bool is_complex = info(x[0].dtype).type_class == TypeClass::complex;
  cpu::map(cpu::kIdentityS, is_complex ? ACL_FLOAT : x[0].dtype, {zero}, x);
  return kOk;
}

}  // namespace openaclnn
