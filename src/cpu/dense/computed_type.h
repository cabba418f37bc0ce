// The types that kernels compute in.
#pragma once

#include <concepts>

#include "core/dtype.h"

namespace openaclnn::cpu {

// For float, double, and the integers of 64 bits. Those wrap, so their sign does not matter.
template <class T>
inline constexpr DType kTypeOf = std::same_as<T, float>    ? ACL_FLOAT
                                 : std::same_as<T, double> ? ACL_DOUBLE
                                                           : ACL_INT64;

// The one for floats of this type.
inline DType computed_type(DType dtype) { return dtype == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT; }

// Calls `body.template operator()<T>()` with the C++ type of computed_type().
template <class Body>
auto with_computed_type(DType dtype, Body body) {
  return dtype == ACL_DOUBLE ? body.template operator()<double>()
                             : body.template operator()<float>();
}

}  // namespace openaclnn::cpu
