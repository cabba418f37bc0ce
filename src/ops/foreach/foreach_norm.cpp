#include "cpu/reduce/reduce.h"
#include "ops/foreach_rules.h"
#include "ops/generated/foreach.h"
#include "ops/reduce/norm.h"

namespace openaclnn {

Status ForeachNorm::check() const {
  TRY(require_supported_dtype(plan, x));
  TRY(require_real({"ord"}, ord));
  TRY(require_one_dtype(x));
  TRY(require_one_dtype(out));
  TRY(require_same_length(kTilingError, x, out));
  for (const View& norm : out) {
    TRY(describe_omitted(x[0].dtype, {}, out.label(norm), norm));
    TRY(require_one_element(kTilingError, out.label(norm), norm));
  }
  if (x.empty()) return kOk;
  TRY(require_castable(x[0].dtype, out.label(out[0]), out[0].dtype));

  const double order = ord.to_double();
  for (const View& input : x) {
    if (input.empty() && norm_needs_elements(order))
      return invalid("{} is empty, and so has no norm of order {}", x.label(input), ord);
  }
  return kOk;
}

Status ForeachNorm::run() const {
  if (x.empty()) return kOk;
  const double order = ord.to_double();
  cpu::reduce({norm_of_order(order), x[0].dtype, cpu::kAllAxes, order}, x).write(out);
  return kOk;
}

}  // namespace openaclnn
