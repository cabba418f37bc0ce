// The checks of phase two that need only the addresses, and so hold on every back end.
#pragma once

#include "core/plan.h"
#include "core/status.h"

namespace openaclnn {

// No processor maps more, and below it no sum of an address and a span can wrap.
inline constexpr uintptr_t kAddressLimit = uintptr_t{1} << 57;

// Each operand with elements has data that is aligned and lies inside the address space.
Status check_addresses(const Plan& plan);

}  // namespace openaclnn
