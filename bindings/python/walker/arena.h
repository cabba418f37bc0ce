// What the arguments of one call point into.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>

#include "openaclnn/run.h"

namespace walker {

// An element type, as Python gives it: a tuple of the two.
struct Type {
  aclDataType code = ACL_DT_UNDEFINED;
  int64_t size = 0;
};

class Arena {
 public:
  // Never null, since the library takes that for an absent argument.
  template <class T>
  T* allocate(size_t count) {
    return std::pmr::polymorphic_allocator<T>(&memory_).allocate(std::max<size_t>(count, 1));
  }

  // A copy, since the array may be reshaped once the GIL is released.
  template <class Integer>
  int64_t* keep(const Integer* values, size_t count) {
    auto* const kept = allocate<int64_t>(count);
    for (size_t i = 0; i < count; ++i) kept[i] = values[i];
    return kept;
  }

  std::pmr::memory_resource* resource() { return &memory_; }

 private:
  std::array<std::byte, 1024> first_;
  std::pmr::monotonic_buffer_resource memory_{first_.data(), first_.size()};
};

}  // namespace walker
