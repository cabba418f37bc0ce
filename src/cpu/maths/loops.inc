// All that a file of functors builds on.

namespace hn = hwy::HWY_NAMESPACE;

enum class Domain : uint8_t { floats, numbers };

#include "cpu/maths/lanes.inc"
// These use lanes.inc.
#include "cpu/maths/map_loops.inc"
#include "cpu/maths/reduce_loops.inc"
