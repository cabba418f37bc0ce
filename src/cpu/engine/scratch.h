// Room for a copy of a view, for when a write would destroy what is yet to be read.
#pragma once

#include <array>
#include <memory>

#include "core/view.h"

namespace openaclnn::cpu {

class Scratch {
 public:
  // The elements that a copy of `view` takes. Those that coincide are not expanded.
  static int64_t count_for(const View& view);

  // Both throw std::bad_alloc, so a call makes its scratch before its first write.
  Scratch(int64_t count, int64_t element_size) {
    if (count > 0) allocate(count, element_size);
  }
  explicit Scratch(const View& view) : Scratch(count_for(view), view.size) {}

  // Copies `view` here. The result has its shape, and is contiguous unless elements coincide.
  View hold(const View& view);

 private:
  void allocate(int64_t count, int64_t element_size);

  std::unique_ptr<std::byte[]> bytes_;
  std::array<Axis, kMaxRank> axes_;
};

}  // namespace openaclnn::cpu
