// The kernels written with Highway, which vector.cpp compiles once for each of these.
#pragma once

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

#if defined(__x86_64__)
extern const Kernels kAvx512Kernels;
extern const Kernels kAvx2Kernels;
#elif defined(__aarch64__)
extern const Kernels kNeonKernels;
#endif

}  // namespace openaclnn::cpu
