// The instruction sets that Highway compiles for. This comes before any header of Highway's.
#pragma once

#ifndef HWY_DISABLED_TARGETS
#if defined(__x86_64__)
// SSE is left to the portable kernels: it has no half-precision conversions and few users.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#define HWY_COMPILE_ALL_ATTAINABLE
#elif defined(__aarch64__)
// The transposes need vectors of a size that is known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_COMPILE_ONLY_STATIC
#else
#define HWY_COMPILE_ONLY_SCALAR
#endif
#endif

// Under sanitizers and at -O0 Highway's assertions would call into libhwy, which is not linked.
#ifndef HWY_IS_DEBUG_BUILD
#define HWY_IS_DEBUG_BUILD 0
#endif
