#include "core/scalar.h"

#include <charconv>
#include <cmath>
#include <cstring>

#include "core/half.h"

namespace openaclnn {

bool Scalar::can_hold(DType dtype) {
  constexpr DTypeSet kExcluded = {ACL_STRING, ACL_INT4, ACL_UINT1, ACL_COMPLEX32};
  return info(dtype).name != nullptr && !kExcluded.contains(dtype);
}

Scalar::Scalar(const void* value, DType dtype) : dtype_(dtype) {
  std::memcpy(bytes_.data(), value, static_cast<size_t>(std::max(size_of(dtype), 1)));
}

template <class T>
T Scalar::as() const {
  const auto read = [this](auto value) {
    std::memcpy(&value, bytes_.data(), sizeof value);
    return value;
  };
  switch (dtype_) {
    case ACL_FLOAT16:
      return static_cast<T>(read(Float16{}).to_float());
    case ACL_BF16:
      return static_cast<T>(read(BFloat16{}).to_float());
    case ACL_FLOAT:
      return static_cast<T>(read(float{}));
    case ACL_DOUBLE:
      return static_cast<T>(read(double{}));
    case ACL_BOOL:
      return static_cast<T>(read(uint8_t{}) != 0);
    case ACL_INT8:
      return static_cast<T>(read(int8_t{}));  // NOLINT(bugprone-signed-char-misuse): a number.
    case ACL_INT16:
      return static_cast<T>(read(int16_t{}));
    case ACL_INT32:
      return static_cast<T>(read(int32_t{}));
    case ACL_INT64:
      return static_cast<T>(read(int64_t{}));
    default:  // Unsigned, with zeros after it.
      return static_cast<T>(read(uint64_t{}));
  }
}

double Scalar::to_double() const { return as<double>(); }

float Scalar::to_float() const { return as<float>(); }

bool Scalar::is_whole() const {
  if (type_class() != TypeClass::floating) return true;
  const double value = to_double();
  return value >= -0x1p63 && value < 0x1p63 && std::trunc(value) == value;
}

int64_t Scalar::to_int64() const { return as<int64_t>(); }

bool Scalar::fits(DType integer_type) const {
  if (!is_whole()) return false;
  const int64_t value = to_int64();
  // INT64 and UINT64 read the same bits as different numbers.
  if (value < 0 && (dtype_ == ACL_UINT64 || integer_type == ACL_UINT64))
    return dtype_ == integer_type;
  if (integer_type == ACL_BOOL) return value == 0 || value == 1;
  return Scalar(&value, integer_type).to_int64() == value;
}

void write(Text& text, const Scalar& scalar) {
  if (scalar.dtype() == ACL_UINT64) return write(text, static_cast<uint64_t>(scalar.to_int64()));
  if (scalar.type_class() != TypeClass::floating) return write(text, scalar.to_int64());
  write(text, scalar.to_double());
}

}  // namespace openaclnn
