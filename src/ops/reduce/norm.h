// What the norms of a tensor share with those of a list.
#pragma once

#include <cmath>

#include "cpu/maths/maths.h"

namespace openaclnn {

// Its parameter is the order.
const cpu::ReduceMaths& norm_of_order(double order);

inline bool norm_needs_elements(double order) { return order < 0 || std::isinf(order); }

}  // namespace openaclnn
