// The back end that runs on the host.
#pragma once

#include "backend/backend.h"

namespace openaclnn::cpu {

struct Block;

const Backend& backend();

// Two of its parts, for strict mode, which has addresses of its own.
Status read_tensors(const Declaration& declaration, std::span<const aclTensor* const> handles,
                    Plan& plan, Plan::IsAllocated is_allocated);
// One of the plan's views lies within the block that holds its data. It is refused if none does.
Status require_within(const Plan& plan, const View& view, const Block* block, bool needs_device);

}  // namespace openaclnn::cpu
