#include "elements.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

namespace standin {
namespace {

// Holds every element exactly.
using Number = std::complex<long double>;
static_assert(std::numeric_limits<long double>::digits >= 64);

enum class Class { boolean, integer, real, complex };

Class class_of(aclDataType dtype) {
  if (dtype == ACL_BOOL) return Class::boolean;
  if (dtype == ACL_COMPLEX64 || dtype == ACL_COMPLEX128) return Class::complex;
  const bool real =
      dtype == ACL_FLOAT16 || dtype == ACL_BF16 || dtype == ACL_FLOAT || dtype == ACL_DOUBLE;
  return real ? Class::real : Class::integer;
}

template <class T>
T as(const Element& element) {
  T value;
  std::memcpy(static_cast<void*>(&value), element.data(), sizeof value);
  return value;
}

template <class T>
Element element_of(T value, size_t size = sizeof(T)) {
  Element element{};
  std::memcpy(element.data(), &value, size);
  return element;
}

// A 16-bit float with this many bits after the point.
struct Narrow {
  int mantissa;

  int bias() const { return (1 << (14 - mantissa)) - 1; }
  int infinity() const { return 0x7FFF >> mantissa << mantissa; }

  double widen(uint16_t bits) const {
    const int magnitude = bits & 0x7FFF;
    const int exponent = std::max(magnitude >> mantissa, 1);
    double value =
        std::ldexp(magnitude - ((exponent - 1) << mantissa), exponent - bias() - mantissa);
    if (magnitude >= infinity()) value = magnitude == infinity() ? INFINITY : NAN;
    return bits == magnitude ? value : -value;
  }

  uint16_t round(float value) const {
    int magnitude = infinity() | (std::isnan(value) ? 1 << (mantissa - 1) : 0);
    if (std::isfinite(value)) {
      const int exponent = std::max(std::ilogb(value), 1 - bias());
      const double steps =
          std::nearbyint(std::ldexp(std::fabs(double{value}), mantissa - exponent));
      magnitude =
          std::min(((exponent + bias() - 1) << mantissa) + static_cast<int>(steps), magnitude);
    }
    return static_cast<uint16_t>(magnitude | (std::signbit(value) ? 0x8000 : 0));
  }
};

constexpr Narrow kHalf{10};
constexpr Narrow kBrain{7};

Number decode(const Element& element, aclDataType dtype) {
  switch (dtype) {
    case ACL_BOOL:
      return as<uint8_t>(element) != 0 ? 1 : 0;
    case ACL_INT8:
      return as<int8_t>(element);
    case ACL_INT16:
      return as<int16_t>(element);
    case ACL_INT32:
      return as<int32_t>(element);
    case ACL_INT64:
      return static_cast<long double>(as<int64_t>(element));
    case ACL_FLOAT16:
      return kHalf.widen(as<uint16_t>(element));
    case ACL_BF16:
      return kBrain.widen(as<uint16_t>(element));
    case ACL_FLOAT:
    case ACL_COMPLEX64:
      return as<std::complex<float>>(element);
    case ACL_DOUBLE:
    case ACL_COMPLEX128:
      return as<std::complex<double>>(element);
    default:
      return static_cast<long double>(as<uint64_t>(element));
  }
}

Element encode(Number number, aclDataType dtype) {
  const long double real = number.real();
  switch (dtype) {
    case ACL_BOOL:
      return element_of(real != 0);
    case ACL_FLOAT16:
      return element_of(kHalf.round(static_cast<float>(real)));
    case ACL_BF16:
      return element_of(kBrain.round(static_cast<float>(real)));
    case ACL_FLOAT:
    case ACL_COMPLEX64:
      return element_of(std::complex<float>(number), bytes_of(dtype));
    case ACL_DOUBLE:
    case ACL_COMPLEX128:
      return element_of(std::complex<double>(number), bytes_of(dtype));
    default:
      return element_of(real < 0 ? -static_cast<uint64_t>(-real) : static_cast<uint64_t>(real),
                        bytes_of(dtype));
  }
}

}  // namespace

bool is_4_bit(aclDataType dtype) { return dtype == ACL_FLOAT4_E2M1 || dtype == ACL_FLOAT4_E1M2; }

size_t bytes_of(aclDataType dtype) {
  switch (dtype) {
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16:
      return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
      return 4;
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_COMPLEX64:
      return 8;
    case ACL_COMPLEX128:
      return 16;
    default:
      return 1;
  }
}

aclDataType promote(aclDataType a, aclDataType b) {
  if (a == b) return a;
  if (std::pair(class_of(a), bytes_of(a)) < std::pair(class_of(b), bytes_of(b))) std::swap(a, b);
  if (a == ACL_COMPLEX64 && b == ACL_DOUBLE) return ACL_COMPLEX128;
  if (class_of(a) != class_of(b) || bytes_of(a) != bytes_of(b)) return a;
  return class_of(a) == Class::real ? ACL_FLOAT : ACL_INT16;
}

Element cast(const Element& value, aclDataType from, aclDataType to) {
  return from == to ? value : encode(decode(value, from), to);
}

Element add(const Element& a, const Element& b, aclDataType dtype) {
  if (class_of(dtype) == Class::integer) {
    return element_of(as<uint64_t>(a) + as<uint64_t>(b), bytes_of(dtype));
  }
  // A double is wide enough for rounding twice to equal rounding once in every narrower type.
  using Wide = std::complex<double>;
  return encode(Wide(decode(a, dtype)) + Wide(decode(b, dtype)), dtype);
}

Element negate(const Element& value, aclDataType dtype) {
  return encode(-decode(value, dtype), dtype);
}

}  // namespace standin
