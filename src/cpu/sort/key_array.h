// The keys of a whole tensor.
#pragma once

#include "cpu/dense/temporary.h"
#include "cpu/sort/keys.h"

namespace openaclnn::cpu {

// Ascending keys in row-major order, of the elements as cast to `dtype`. Throws std::bad_alloc.
class KeyArray : public SortKeys {
 public:
  KeyArray(const View& input, DType dtype);

  int64_t operator[](int64_t position) const { return keys_.elements<int64_t>()[position]; }
  std::span<const int64_t> all() const {
    return {keys_.elements<int64_t>(), static_cast<size_t>(keys_.count)};
  }

 private:
  Temporary keys_;
};

}  // namespace openaclnn::cpu
