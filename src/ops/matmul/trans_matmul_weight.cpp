#include "ops/generated/matmul.h"
#include "ops/rules.h"

namespace openaclnn {

Status TransMatmulWeight::check() const {
  TRY(require_supported_dtype(plan, mm_weight_ref));
  return require_rank_between(mm_weight_ref, 2, kMaxRank);
}

// The CPU's products read a weight by its strides. Tiles would also need padding, for which
// llama.cpp leaves no room.
Status TransMatmulWeight::run() const { return kOk; }

}  // namespace openaclnn
