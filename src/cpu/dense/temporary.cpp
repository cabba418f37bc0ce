#include "cpu/dense/temporary.h"

#include "core/allocation.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

Temporary::Temporary(DType type, const Extents& shape) : Subview(nullptr, type, shape) {
  if (!fits_in_memory(static_cast<uint64_t>(shape.count()), size)) throw std::bad_alloc();
  memory_ = allocate_array<std::byte>(static_cast<uint64_t>(bytes() + kCacheLine - 1));
  data = memory_.get() + gap_to(memory_.get(), kCacheLine);
}

}  // namespace openaclnn::cpu
