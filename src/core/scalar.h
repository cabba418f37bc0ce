// One number with its type: what an aclScalar holds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "core/text.h"

namespace openaclnn {

class Scalar {
 public:
  // Whether aclCreateScalar takes this type.
  static bool can_hold(DType dtype);

  Scalar() = default;
  Scalar(const void* value, DType dtype);

  DType dtype() const { return dtype_; }
  const std::array<std::byte, 16>& bytes() const { return bytes_; }
  TypeClass type_class() const { return info(dtype_).type_class; }
  bool is_real() const { return type_class() <= TypeClass::floating; }

  // The rest is for real numbers.
  double to_double() const;
  float to_float() const;
  // Whether it is of an integer type, or a float that INT64 holds exactly.
  bool is_whole() const;
  // Of a whole number. One above the range of INT64 wraps.
  int64_t to_int64() const;
  // Whether it is whole, and an integer type or BOOL has this very value.
  bool fits(DType integer_type) const;

 private:
  template <class T>
  T as() const;

  std::array<std::byte, 16> bytes_{};
  DType dtype_ = ACL_INT64;
};

void write(Text& text, const Scalar& scalar);

}  // namespace openaclnn
