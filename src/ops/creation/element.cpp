#include "ops/creation/element.h"

#include <cmath>

#include "cpu/dense/assign.h"

namespace openaclnn {
namespace {

Scalar part_of_complex(const Scalar& value, int part) {
  const DType real = value.dtype() == ACL_COMPLEX64 ? ACL_FLOAT : ACL_DOUBLE;
  return {value.bytes().data() + ptrdiff_t{part} * size_of(real), real};
}

bool integer_holds(const Scalar& value, DType dtype) {
  if (value.type_class() == TypeClass::floating) {
    const double whole = std::trunc(value.to_double());
    if (dtype == ACL_UINT64) return whole >= 0 && whole < 0x1p64;
    return Scalar(&whole, ACL_DOUBLE).fits(dtype);
  }
  constexpr DTypeSet kUnsigned = {ACL_UINT8, ACL_UINT16, ACL_UINT32, ACL_UINT64};
  if (value.fits(dtype)) return true;
  const uint64_t negated = -static_cast<uint64_t>(value.to_int64());
  return kUnsigned.contains(dtype) && value.dtype() != ACL_UINT64 &&
         Scalar(&negated, ACL_UINT64).fits(dtype);
}

}  // namespace

Status require_convertible(Label label, const Scalar& value, DType dtype) {
  const TypeClass target = info(dtype).type_class;
  if (value.type_class() == TypeClass::other || target == TypeClass::other)
    return unimplemented("{} has dtype {}, and would be cast to {}", label, value.dtype(), dtype);
  if (target == TypeClass::complex || target == TypeClass::boolean) return kOk;
  if (!value.is_real()) {
    if (part_of_complex(value, 1).to_double() != 0)
      return bad_type("{} has an imaginary part, which {} cannot hold", label, dtype);
    return require_convertible(label, part_of_complex(value, 0), dtype);
  }
  if (target == TypeClass::floating || integer_holds(value, dtype)) return kOk;
  return invalid("{} is {}, which {} cannot hold", label, value, dtype);
}

Scalar whole_number(int64_t value) { return {&value, ACL_INT64}; }

Element::Element(const Scalar& value, DType type) : Subview(nullptr, type, {}) {
  data = bytes_.data();
  cpu::fill(*this, value);
}

}  // namespace openaclnn
