// What happens to each element on its way: nothing, or a chain of casts.
#pragma once

#include <array>

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

class Transform {
 public:
  static Transform copy(int64_t size) { return Transform(size); }
  // Casts to `common`, and that to `to`.
  static Transform cast(const Kernels& kernels, DType from, DType common, DType to);

  bool is_copy() const { return stage_count_ == 0; }
  int64_t src_size() const { return src_size_; }
  int64_t dst_size() const { return dst_size_; }

  // For any transform but a copy. Both sides are adjacent elements.
  void apply(std::byte* dst, const std::byte* src, int64_t count, bool stream) const {
    const Row row{dst, src, count, stream};
    stage_count_ == 1 ? stages_[0](row) : apply_chain(row);
  }

 private:
  explicit Transform(int64_t size) : src_size_(static_cast<uint8_t>(size)), dst_size_(src_size_) {}
  void add_cast(const Kernels& kernels, DType from, DType to);
  void apply_chain(const Row& row) const;

  uint8_t src_size_;
  uint8_t dst_size_;
  uint8_t stage_count_ = 0;
  std::array<RowKernel, 4> stages_{};  // Two casts, each perhaps by way of FLOAT.
};

}  // namespace openaclnn::cpu
