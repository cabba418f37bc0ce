// The elementary functions, for functors to call: exp(x), erf(x) and so on, of any floating T.
//
// libm.inc defines each for every T, and the other files overload it for vectors of FLOAT. Those
// are within 4 ULP over the whole range, which Highway's own are not, and a lane's result never
// depends on the other lanes. They need MulAdd to round once, as it does on AVX2, AVX-512 and NEON.

#include "cpu/maths/functions/libm.inc"
#include "cpu/maths/functions/polynomial.inc"
// These use the two above.
#include "cpu/maths/functions/exponential.inc"
#include "cpu/maths/functions/inverse_trigonometric.inc"
#include "cpu/maths/functions/logarithm.inc"
#include "cpu/maths/functions/trigonometric.inc"
// These use exponential.inc or logarithm.inc.
#include "cpu/maths/functions/error_function.inc"
#include "cpu/maths/functions/hyperbolic.inc"
#include "cpu/maths/functions/power.inc"
