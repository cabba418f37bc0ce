// Two operands whose elements are compared, in the type that they are promoted to.
#pragma once

#include "core/plan.h"

namespace openaclnn {

// Their types are those of the spec, which always have one. As in PyTorch, a `b` of rank 0 counts
// for less than an `a` with axes.
inline DType compared_type(const View& a, const View& b) {
  if (a.rank > 0 && b.rank == 0 && can_cast(b.dtype, a.dtype)) return a.dtype;
  return promote(a.dtype, b.dtype).value_or(a.dtype);
}

// A number likewise changes the type only if it is of a higher class.
inline DType compared_type(const View& tensor, const Scalar& number) {
  if (number.type_class() <= info(tensor.dtype).type_class) return tensor.dtype;
  return number.type_class() == TypeClass::floating ? ACL_FLOAT : ACL_INT64;
}

}  // namespace openaclnn
