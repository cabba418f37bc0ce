#include "model/elements.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace model {
namespace {

constexpr TypeFacts kTypes[] = {
    {ACL_FLOAT, "f32", 32, Kind::real, false, 23},
    {ACL_FLOAT16, "f16", 16, Kind::real, false, 10},
    {ACL_BF16, "bf16", 16, Kind::real, false, 7},
    {ACL_DOUBLE, "f64", 64, Kind::real, false, 52},
    {ACL_INT32, "i32", 32, Kind::integer},
    {ACL_INT64, "i64", 64, Kind::integer},
    {ACL_INT8, "i8", 8, Kind::integer},
    {ACL_INT16, "i16", 16, Kind::integer},
    {ACL_UINT8, "u8", 8, Kind::integer, true},
    {ACL_UINT16, "u16", 16, Kind::integer, true},
    {ACL_UINT32, "u32", 32, Kind::integer, true},
    {ACL_UINT64, "u64", 64, Kind::integer, true},
    {ACL_BOOL, "bool", 8, Kind::boolean, true},
    {ACL_COMPLEX64, "c64", 64, Kind::complex},
    {ACL_COMPLEX128, "c128", 128, Kind::complex},
    {ACL_HIFLOAT8, "hifloat8", 8, Kind::opaque},
    {ACL_FLOAT8_E5M2, "f8e5m2", 8, Kind::opaque},
    {ACL_FLOAT8_E4M3FN, "f8e4m3fn", 8, Kind::opaque},
    {ACL_FLOAT8_E8M0, "f8e8m0", 8, Kind::opaque},
    {ACL_FLOAT6_E3M2, "f6e3m2", 6, Kind::opaque},
    {ACL_FLOAT6_E2M3, "f6e2m3", 6, Kind::opaque},
    {ACL_FLOAT4_E2M1, "f4e2m1", 4, Kind::opaque},
    {ACL_FLOAT4_E1M2, "f4e1m2", 4, Kind::opaque},
    {ACL_INT4, "i4", 4, Kind::opaque},
    {ACL_UINT1, "u1", 1, Kind::opaque},
    {ACL_COMPLEX32, "c32", 32, Kind::opaque},
    {ACL_STRING, "string", 8, Kind::opaque},
};
constexpr TypeFacts kUnknown = {ACL_DT_UNDEFINED, "unknown", 8, Kind::opaque};

template <typename T>
T load(const Element& element, size_t part = 0) {
  T value;
  std::memcpy(&value, &element[part * sizeof(T)], sizeof(T));
  return value;
}

template <typename T>
Element store(T first, T second = {}) {
  Element element{};
  std::memcpy(&element[0], &first, sizeof(T));
  std::memcpy(&element[sizeof(T)], &second, sizeof(T));
  return element;
}

// The 16-bit floats are worked out from the definition of their formats, with no bit tricks.
struct ShortFloat {
  explicit ShortFloat(aclDataType type)
      : mantissa_bits(facts(type).mantissa_bits),
        top_exponent((1 << (15 - mantissa_bits)) - 1),
        bias(top_exponent / 2) {}

  double decode(uint16_t bits) const {
    const int exponent = (bits & 0x7fff) >> mantissa_bits;
    const int mantissa = bits % (1 << mantissa_bits);
    double magnitude = std::ldexp(exponent == 0 ? mantissa : mantissa + (1 << mantissa_bits),
                                  std::max(exponent, 1) - bias - mantissa_bits);
    if (exponent == top_exponent) magnitude = mantissa == 0 ? INFINITY : NAN;
    return bits >> 15 ? -magnitude : magnitude;
  }

  uint16_t encode(double value) const {
    const int infinity = top_exponent << mantissa_bits;
    int bits = infinity;
    if (std::isnan(value)) {
      bits = 0x7fff;
    } else if (value == 0) {
      bits = 0;
    } else if (std::isfinite(value)) {
      const int exponent = std::max(std::ilogb(value), 1 - bias);
      const double steps = std::nearbyint(std::ldexp(std::abs(value), mantissa_bits - exponent));
      // `steps` includes the leading 1, which carries into the exponent.
      bits = std::min(((exponent + bias - 1) << mantissa_bits) + static_cast<int>(steps), infinity);
    }
    return static_cast<uint16_t>(std::signbit(value) ? bits | 0x8000 : bits);
  }

  int mantissa_bits;
  int top_exponent;
  int bias;
};

}  // namespace

const TypeFacts& facts(aclDataType type) {
  for (const TypeFacts& candidate : kTypes) {
    if (candidate.type == type) return candidate;
  }
  return kUnknown;
}

aclDataType component(aclDataType type) {
  if (type == ACL_COMPLEX64) return ACL_FLOAT;
  return type == ACL_COMPLEX128 ? ACL_DOUBLE : type;
}

int size_of(aclDataType type) { return (facts(type).bits + 7) / 8; }

bool is_wide_unsigned(aclDataType type) { return facts(type).is_unsigned && facts(type).bits > 8; }

bool can_be_scalar(aclDataType type) {
  return facts(type).type != ACL_DT_UNDEFINED && type != ACL_STRING && type != ACL_INT4 &&
         type != ACL_UINT1 && type != ACL_COMPLEX32;
}

bool can_cast(aclDataType from, aclDataType to) {
  return facts(from).kind <= facts(to).kind && facts(to).kind != Kind::opaque;
}

std::optional<aclDataType> promote(aclDataType a, aclDataType b) {
  const auto are = [&](aclDataType one, aclDataType other) {
    return (a == one && b == other) || (a == other && b == one);
  };
  if (a == b) return a;
  if (is_wide_unsigned(a) || is_wide_unsigned(b)) return std::nullopt;
  if (are(ACL_INT8, ACL_UINT8)) return ACL_INT16;
  if (are(ACL_FLOAT16, ACL_BF16)) return ACL_FLOAT;
  if (are(ACL_DOUBLE, ACL_COMPLEX64)) return ACL_COMPLEX128;
  if (facts(a).kind != facts(b).kind) return facts(a).kind > facts(b).kind ? a : b;
  return facts(a).bits > facts(b).bits ? a : b;
}

Element from_integer(Wide value, aclDataType type) {
  Element element{};
  std::memcpy(element.data(), &value, static_cast<size_t>(size_of(type)));
  return element;
}

Wide to_integer(const Element& element, aclDataType type) {
  const Wide value = load<uint64_t>(element);
  if (type == ACL_BOOL) return value != 0;
  const Wide modulus = Wide{1} << facts(type).bits;
  return !facts(type).is_unsigned && value >= modulus / 2 ? value - modulus : value;
}

double to_double(const Element& element, aclDataType type, size_t part) {
  if (component(type) == ACL_DOUBLE) return load<double>(element, part);
  if (component(type) == ACL_FLOAT) return load<float>(element, part);
  return ShortFloat(type).decode(load<uint16_t>(element, part));
}

Element from_double(double real, double imaginary, aclDataType type) {
  if (component(type) == ACL_DOUBLE) return store(real, imaginary);
  const auto narrow = static_cast<float>(real);
  if (component(type) == ACL_FLOAT) return store(narrow, static_cast<float>(imaginary));
  return store(ShortFloat(type).encode(narrow));
}

double value_of(const Element& element, aclDataType type) {
  return facts(type).kind == Kind::real ? to_double(element, type)
                                        : static_cast<double>(to_integer(element, type));
}

bool is_nan(const Element& element, aclDataType real_type) {
  return std::isnan(to_double(element, real_type));
}

Element cast(const Element& element, aclDataType from, aclDataType to) {
  if (from == to) return element;
  if (facts(from).kind >= Kind::real) {
    return from_double(to_double(element, from), to_double(element, from, 1), to);
  }
  const Wide value = to_integer(element, from);
  if (facts(to).kind == Kind::integer) return from_integer(value, to);
  // By way of double, a 64-bit integer would be rounded twice.
  if (component(to) != ACL_DOUBLE) return from_double(static_cast<float>(value), 0, to);
  return from_double(static_cast<double>(value), 0, to);
}

// A double has more than twice the digits of a float, so rounding a sum of floats first to double
// and then to float gives what float arithmetic gives.
Element add(const Element& a, const Element& b, aclDataType type) {
  if (facts(type).kind >= Kind::real) {
    return from_double(to_double(a, type) + to_double(b, type),
                       to_double(a, type, 1) + to_double(b, type, 1), type);
  }
  const Wide sum = to_integer(a, type) + to_integer(b, type);
  return from_integer(type == ACL_BOOL ? sum != 0 : sum, type);
}

Element subtract(const Element& a, aclDataType type, const Element& b, aclDataType b_type) {
  if (type == ACL_INT32) return from_integer(to_integer(a, type) - to_integer(b, b_type), type);
  return from_double(to_double(a, type) - to_double(b, b_type), 0, type);
}

}  // namespace model
