// Eigen's packing routines and its kernel for packed blocks. Unlike its whole product, they do not
// allocate, keep no statics and need little stack.
//
// The other files of this folder are compiled with an instruction set's flags, so this header
// defines no function: the linker could keep such a copy for everyone.
#pragma once

#include <cstdint>

namespace openaclnn::cpu {

// A line is a row of `a`, or a column of `b`. Packed blocks start at a multiple of 64 bytes, and
// have lines * depth elements. Blocks of kGemmStrip lines, one after another, are a block too.
template <class T>
struct PackedKernels {
  // One of the strides is 1.
  using Pack = void (*)(T* packed, const T* from, int64_t line_stride, int64_t depth_stride,
                        int64_t lines, int64_t depth);
  Pack pack_a;
  Pack pack_b;
  // sums += alpha * a b
  void (*multiply)(T* sums, int64_t pitch, const T* a, const T* b, int64_t rows, int64_t columns,
                   int64_t depth, T alpha);
};

struct EigenKernels {
  PackedKernels<float> floats;
  PackedKernels<double> doubles;
};

// For the compiler's own instruction set, which on aarch64 has NEON.
extern const EigenKernels kPortableEigen;
extern const EigenKernels kAvx2Eigen;
extern const EigenKernels kAvx512Eigen;

}  // namespace openaclnn::cpu
