#include "cpu/engine/transform.h"

#include <algorithm>

#include "cpu/kernels/portable.h"

namespace openaclnn::cpu {

Transform Transform::subtract(const Kernels& kernels, DType dtype, uint32_t scalar) {
  Transform transform(size_of(dtype));
  transform.scalar_ = scalar;
  transform.subtracted_ = static_cast<int8_t>(dtype);
  transform.stages_[transform.stage_count_++] = kernels.find_subtraction(dtype);
  return transform;
}

Transform Transform::cast(const Kernels& kernels, DType from, DType common, DType to) {
  Transform transform(size_of(from));
  transform.dst_size_ = static_cast<uint8_t>(size_of(to));
  transform.add_cast(kernels, from, common);
  transform.add_cast(kernels, common, to);
  return transform;
}

void Transform::add_cast(const Kernels& kernels, DType from, DType to) {
  if (from == to) return;
  constexpr DTypeSet kHalves = {ACL_FLOAT16, ACL_BF16};
  if ((kHalves.contains(from) || kHalves.contains(to)) && from != ACL_FLOAT && to != ACL_FLOAT) {
    stages_[stage_count_++] = kernels.find_cast(from, ACL_FLOAT);
    from = ACL_FLOAT;
  }
  stages_[stage_count_++] = kernels.find_cast(from, to);
}

bool Transform::try_apply_strided(const Patch& patch) const {
  if (subtracted_ != ACL_FLOAT && subtracted_ != ACL_INT32) return false;
  portable::subtract_strided(patch, static_cast<DType>(subtracted_), scalar_);
  return true;
}

bool Transform::try_apply_to_short_rows(const Kernels& kernels, const Patch& patch) const {
  return !is_copy() && !is_cast() &&
         kernels.subtract_short_rows(patch, static_cast<DType>(subtracted_), scalar_);
}

void Transform::apply_chain(const Row& row) const {
  constexpr int64_t kChunk = 256;
  constexpr int64_t kWidest = 16;
  alignas(kCacheLine) std::byte buffers[2][kChunk * kWidest];
  for (int64_t done = 0; done < row.count; done += kChunk) {
    const int64_t count = std::min(kChunk, row.count - done);
    const std::byte* from = row.src + done * src_size_;
    for (uint32_t stage = 0; stage + 1 < stage_count_; ++stage) {
      stages_[stage]({buffers[stage % 2], from, count});
      from = buffers[stage % 2];
    }
    stages_[stage_count_ - 1]({row.dst + done * dst_size_, from, count, 0, row.stream});
  }
}

}  // namespace openaclnn::cpu
