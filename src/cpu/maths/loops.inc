// All that a file of functors builds on.

namespace hn = hwy::HWY_NAMESPACE;

enum class Domain : uint8_t { floats, numbers };

#include "cpu/kernels/vector/load.inc"
#include "cpu/maths/lanes.inc"
// These use the two above.
#include "cpu/maths/map_loops.inc"
#include "cpu/maths/reduce_loops.inc"
