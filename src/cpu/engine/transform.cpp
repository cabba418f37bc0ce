#include "cpu/engine/transform.h"

#include <algorithm>

#include "cpu/engine/tile_buffer.h"

namespace openaclnn::cpu {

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

void Transform::apply_chain(const Row& row) const {
  constexpr int64_t kChunk = 256;
  constexpr int64_t kChunkBytes = kChunk * sizeof(Bits128);
  const TileBuffer buffers(2 * kChunkBytes);
  for (int64_t done = 0; done < row.count; done += kChunk) {
    const int64_t count = std::min(kChunk, row.count - done);
    const std::byte* from = row.src + done * src_size_;
    for (uint32_t stage = 0; stage + 1 < stage_count_; ++stage) {
      std::byte* const to = buffers.data() + stage % 2 * kChunkBytes;
      stages_[stage]({to, from, count});
      from = to;
    }
    stages_[stage_count_ - 1]({row.dst + done * dst_size_, from, count, row.stream});
  }
}

}  // namespace openaclnn::cpu
