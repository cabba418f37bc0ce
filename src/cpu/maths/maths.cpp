#include "cpu/maths/maths.h"

#include "cpu/kernels/portable.h"
#include "cpu/kernels/vector.h"

namespace openaclnn::cpu {

Stored stored_for(DType dtype) {
  if (dtype == ACL_FLOAT) return Stored::f32;
  if (dtype == ACL_FLOAT16) return Stored::f16;
  if (dtype == ACL_BF16) return Stored::bf16;
  if (dtype == ACL_DOUBLE) return Stored::f64;
  return size_of(dtype) <= 4 ? Stored::i32 : Stored::i64;
}

size_t current_target() {
  const Kernels* kernels = &current_kernels();
#ifdef __x86_64__
  if (kernels == &kAvx512Kernels) return 2;
#endif
  return kernels == &portable::kKernels ? 0 : 1;
}

}  // namespace openaclnn::cpu
