// Keys: integers that are in the order of the elements that they stand for. Code that compares
// elements works on these, and so knows no types.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace openaclnn::cpu {

// NaN is above every number, but for a minimum, which it wins as it does a maximum.
enum class SortOrder : uint8_t { ascending, descending, nan_then_ascending };

// The first in the order has the least key. Both zeros have one key, and so has every NaN.
class SortKeys {
 public:
  // For BOOL, UINT8, the signed integers and the floats.
  SortKeys(DType dtype, SortOrder order);

  // These take adjacent elements.
  void make(const std::byte* elements, int64_t count, int64_t* keys) const {
    kernels_.make(elements, count, coding_, keys);
  }
  int64_t least(const std::byte* elements, int64_t count) const {
    return kernels_.least(elements, count, coding_);
  }

  int64_t element_size() const { return element_size_; }
  bool is_nan(int64_t key) const { return has_nan_ && key == (coding_.nan ^ coding_.inverted); }
  // Whether the elements are, which NaN never is.
  bool are_equal(int64_t a, int64_t b) const { return a == b && !is_nan(a); }

  struct Coding {
    int64_t infinity;  // The bits of a float's.
    int64_t nan;  // Its key, before that is inverted.
    int64_t inverted;  // All bits or none.
  };

  struct Kernels {
    void (*make)(const std::byte* elements, int64_t count, const Coding& coding, int64_t* keys);
    int64_t (*least)(const std::byte* elements, int64_t count, const Coding& coding);
  };

 private:
  Kernels kernels_;
  Coding coding_;
  int64_t element_size_;
  bool has_nan_;
};

}  // namespace openaclnn::cpu
