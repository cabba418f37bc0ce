#ifdef __x86_64__
#define Eigen openaclnn_eigen_avx2
#include "cpu/matmul/eigen/packed.inc"

constinit const openaclnn::cpu::EigenKernels openaclnn::cpu::kAvx2Eigen = kCompiledHere;
#endif
