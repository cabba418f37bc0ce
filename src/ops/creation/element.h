// A number as an element of a tensor.
#pragma once

#include <array>

#include "core/scalar.h"
#include "core/status.h"
#include "core/subview.h"

namespace openaclnn {

// As in PyTorch, an integer type drops a fraction and must hold the rest, though an unsigned one
// may be given its negative. A real type takes no imaginary part.
Status require_convertible(Label label, const Scalar& value, DType dtype);

Scalar whole_number(int64_t value);

// A tensor of rank 0 that borrows a number, and is only to be read.
inline Subview view_of_number(const Scalar& number) {
  return {const_cast<std::byte*>(number.bytes().data()), number.dtype(), {}};
}

// A tensor of rank 0 that holds a number, cast to its type. Making one may throw std::bad_alloc.
class Element : public Subview {
 public:
  Element(const Scalar& value, DType type);
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;
  ~Element() = default;

  Scalar scalar() const { return {data, dtype}; }

 private:
  alignas(16) std::array<std::byte, 16> bytes_{};
};

}  // namespace openaclnn
