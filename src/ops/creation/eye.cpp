#include <algorithm>

#include "cpu/dense/assign.h"
#include "ops/creation/element.h"
#include "ops/generated/creation.h"
#include "ops/rules.h"

namespace openaclnn {

Status Eye::check() const {
  TRY(require_supported_dtype(plan, out));
  TRY(require_at_least({"n"}, n, 0));
  TRY(require_at_least({"m"}, m, 0));
  infer_dtype(*out, ACL_FLOAT);
  return require_result_shape({n, m}, out);
}

Status Eye::run() const {
  if (out->empty()) return kOk;
  const Subview matrix = Subview(*out).reshape({n, m});
  const int64_t length = std::min(n, m);
  const Axis diagonal{length, length > 1 ? matrix.axes()[0].stride + matrix.axes()[1].stride : 0};
  cpu::fill_with_zeros(matrix);
  cpu::fill(matrix.as_strided({&diagonal, 1}), whole_number(1));
  return kOk;
}

}  // namespace openaclnn
