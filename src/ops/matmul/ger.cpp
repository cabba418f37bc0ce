#include "core/subview.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "ops/generated/matmul.h"
#include "ops/rules.h"

namespace openaclnn {

Status Ger::check() const {
  for (const Operand& vector : {self, vec2}) {
    TRY(require_supported_dtype(plan, vector));
    TRY(require_rank_between(vector, 1, 1));
  }
  const DType result = promote(self->dtype, vec2->dtype).value_or(ACL_FLOAT);
  return require_result(result, {self->count, vec2->count}, out);
}

Status Ger::run() const {
  const Subview column = Subview(*self).unsqueeze(1);
  const View& first = column;
  const std::array inputs = {cpu::MapInput{{&first, 1}}, cpu::MapInput{vec2}};
  cpu::map(cpu::kMulTT, promote(self->dtype, vec2->dtype).value_or(ACL_FLOAT), inputs, out);
  return kOk;
}

}  // namespace openaclnn
