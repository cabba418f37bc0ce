#ifdef __x86_64__
#define Eigen openaclnn_eigen_avx512
#include "cpu/matmul/eigen/packed.inc"

constinit const openaclnn::cpu::EigenKernels openaclnn::cpu::kAvx512Eigen = kCompiledHere;
#endif
