// A tensor that an operator makes for itself.
#pragma once

#include <memory>

#include "core/subview.h"

namespace openaclnn::cpu {

// Uninitialised, row-major, and aligned to a cache line. Throws std::bad_alloc.
class Temporary : public Subview {
 public:
  Temporary(DType type, const Extents& shape);

  template <class T>
  T* elements() const {
    return reinterpret_cast<T*>(data);
  }

 private:
  std::unique_ptr<std::byte[]> memory_;
};

}  // namespace openaclnn::cpu
