#define Eigen openaclnn_eigen_portable
#include "cpu/matmul/eigen/packed.inc"

constinit const openaclnn::cpu::EigenKernels openaclnn::cpu::kPortableEigen = kCompiledHere;
