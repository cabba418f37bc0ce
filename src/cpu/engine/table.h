// Several short loops, unrolled into a table of offsets. Kernels that take two loops at a time
// would spend longer starting than moving.
#pragma once

#include <array>

#include "cpu/engine/transform.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

class OffsetTable {
 public:
  explicit OffsetTable(const Transform& transform) : transform_(transform) { entries_[0] = {0, 0}; }

  // Adds a loop around those that it has. False if that would make it too large.
  bool try_add(Loop loop);

  int64_t size() const { return size_; }

  void run(std::byte* dst, const std::byte* src) const;

 private:
  struct Entry {
    int32_t dst;
    int32_t src;
  };
  // Filling a larger table would cost a small call more than it saves a large one.
  static constexpr int64_t kCapacity = 512;

  const Transform& transform_;
  int64_t size_ = 1;
  int64_t reach_ = 0;  // No offset is further from 0.
  bool dense_ = true;  // Whether the destination is adjacent elements.
  std::array<Entry, kCapacity> entries_;
};

}  // namespace openaclnn::cpu
