#include "support/dtypes.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string>

namespace openaclnn::test {
namespace {

struct TypeFacts {
  aclDataType dtype;
  const char* name;
  int64_t bits;
};

constexpr TypeFacts kTypes[] = {
    {ACL_DT_UNDEFINED, "UNDEFINED", 8},
    {ACL_FLOAT, "FLOAT", 32},
    {ACL_FLOAT16, "FLOAT16", 16},
    {ACL_INT8, "INT8", 8},
    {ACL_INT32, "INT32", 32},
    {ACL_UINT8, "UINT8", 8},
    {ACL_INT16, "INT16", 16},
    {ACL_UINT16, "UINT16", 16},
    {ACL_UINT32, "UINT32", 32},
    {ACL_INT64, "INT64", 64},
    {ACL_UINT64, "UINT64", 64},
    {ACL_DOUBLE, "DOUBLE", 64},
    {ACL_BOOL, "BOOL", 8},
    {ACL_STRING, "STRING", 8},
    {ACL_COMPLEX64, "COMPLEX64", 64},
    {ACL_COMPLEX128, "COMPLEX128", 128},
    {ACL_BF16, "BF16", 16},
    {ACL_INT4, "INT4", 4},
    {ACL_UINT1, "UINT1", 1},
    {ACL_COMPLEX32, "COMPLEX32", 32},
    {ACL_HIFLOAT8, "HIFLOAT8", 8},
    {ACL_FLOAT8_E5M2, "FLOAT8_E5M2", 8},
    {ACL_FLOAT8_E4M3FN, "FLOAT8_E4M3FN", 8},
    {ACL_FLOAT8_E8M0, "FLOAT8_E8M0", 8},
    {ACL_FLOAT6_E3M2, "FLOAT6_E3M2", 6},
    {ACL_FLOAT6_E2M3, "FLOAT6_E2M3", 6},
    {ACL_FLOAT4_E2M1, "FLOAT4_E2M1", 4},
    {ACL_FLOAT4_E1M2, "FLOAT4_E1M2", 4},
};

TypeFacts facts_of(aclDataType dtype) {
  for (const TypeFacts& type : kTypes) {
    if (type.dtype == dtype) return type;
  }
  return {dtype, "unknown", 8};
}

struct HalfFormat {
  explicit HalfFormat(aclDataType dtype)
      : fraction_bits(dtype == ACL_BF16 ? 7 : 10),
        min_exponent(dtype == ACL_BF16 ? -126 : -14),
        infinity(dtype == ACL_BF16 ? 0x7f80 : 0x7c00) {}

  int fraction_bits;
  int min_exponent;
  int infinity;
};

template <class T>
void append(Bytes& bytes, T value) {
  bytes.resize(bytes.size() + sizeof value);
  std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
}

void append_as(Bytes& bytes, aclDataType dtype, double value) {
  switch (dtype) {
    case ACL_BOOL:
      return append<uint8_t>(bytes, value != 0);
    case ACL_INT8:
    case ACL_UINT8:
      return append(bytes, static_cast<uint8_t>(static_cast<int64_t>(value)));
    case ACL_INT16:
    case ACL_UINT16:
      return append(bytes, static_cast<uint16_t>(static_cast<int64_t>(value)));
    case ACL_INT32:
    case ACL_UINT32:
      return append(bytes, static_cast<uint32_t>(static_cast<int64_t>(value)));
    case ACL_INT64:
    case ACL_UINT64:
      return append(bytes, static_cast<int64_t>(value));
    case ACL_FLOAT16:
    case ACL_BF16:
      return append(bytes, narrow(dtype, static_cast<float>(value)));
    case ACL_FLOAT:
      return append(bytes, static_cast<float>(value));
    case ACL_DOUBLE:
      return append(bytes, value);
    case ACL_COMPLEX64:
      append(bytes, static_cast<float>(value));
      return append(bytes, 0.0F);
    case ACL_COMPLEX128:
      append(bytes, value);
      return append(bytes, 0.0);
    default:
      throw std::invalid_argument(std::string("no encoding for ") + name_of(dtype));
  }
}

template <class Bits>
void canonicalise_nans(Bytes& bytes, Bits infinity) {
  constexpr Bits kMagnitude = static_cast<Bits>(~Bits{}) >> 1;
  for (size_t at = 0; at + sizeof(Bits) <= bytes.size(); at += sizeof(Bits)) {
    Bits bits = 0;
    std::memcpy(&bits, &bytes[at], sizeof bits);
    if ((bits & kMagnitude) > infinity) std::memset(&bytes[at], 0xff, sizeof bits);
  }
}

}  // namespace

const DTypes& copy_types() {
  static const DTypes types = {ACL_FLOAT,  ACL_FLOAT16, ACL_BF16,   ACL_INT8,
                               ACL_UINT8,  ACL_INT16,   ACL_UINT16, ACL_INT32,
                               ACL_UINT32, ACL_INT64,   ACL_DOUBLE, ACL_BOOL};
  return types;
}

const DTypes& sub_scalar_types() {
  static const DTypes types = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32};
  return types;
}

const DTypes& put_types() {
  static const DTypes types = {ACL_BOOL,   ACL_FLOAT, ACL_FLOAT16,   ACL_BF16,
                               ACL_DOUBLE, ACL_INT8,  ACL_INT16,     ACL_INT32,
                               ACL_INT64,  ACL_UINT8, ACL_COMPLEX64, ACL_COMPLEX128};
  return types;
}

const DTypes& stack_types() {
  static const DTypes types = {ACL_BOOL,      ACL_UINT8,      ACL_INT8,   ACL_INT16,  ACL_INT32,
                               ACL_INT64,     ACL_FLOAT16,    ACL_BF16,   ACL_FLOAT,  ACL_DOUBLE,
                               ACL_COMPLEX64, ACL_COMPLEX128, ACL_UINT16, ACL_UINT32, ACL_UINT64};
  return types;
}

const DTypes& zero_types() {
  static const DTypes types = {
      ACL_INT8, ACL_INT32,       ACL_INT64,         ACL_UINT8,    ACL_FLOAT16,     ACL_FLOAT,
      ACL_BOOL, ACL_DOUBLE,      ACL_INT16,         ACL_UINT16,   ACL_COMPLEX128,  ACL_COMPLEX64,
      ACL_BF16, ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN, ACL_HIFLOAT8, ACL_FLOAT4_E1M2, ACL_FLOAT4_E2M1};
  return types;
}

DTypes types_other_than(const DTypes& types) {
  DTypes others;
  for (const TypeFacts& type : kTypes) {
    if (!contains(types, type.dtype)) others.push_back(type.dtype);
  }
  for (const int32_t unknown : {5, 42, 64, 256, -2, INT32_MIN, INT32_MAX}) {
    others.push_back(static_cast<aclDataType>(unknown));
  }
  return others;
}

bool contains(const DTypes& types, aclDataType dtype) {
  return std::find(types.begin(), types.end(), dtype) != types.end();
}

const char* name_of(aclDataType dtype) { return facts_of(dtype).name; }

int64_t bits_of(aclDataType dtype) { return facts_of(dtype).bits; }

float widen(aclDataType dtype, uint16_t bits) {
  const HalfFormat format(dtype);
  const int magnitude = bits & 0x7fff;
  const int binade = std::max((magnitude >> format.fraction_bits) - 1, 0);
  const int units = magnitude - (binade << format.fraction_bits);
  float value = magnitude == format.infinity ? INFINITY : NAN;
  if (magnitude < format.infinity) {
    value =
        std::ldexp(static_cast<float>(units), binade + format.min_exponent - format.fraction_bits);
  }
  return magnitude == bits ? value : -value;
}

uint16_t narrow(aclDataType dtype, float value) {
  const HalfFormat format(dtype);
  const int sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return 0x7fff;
  if (std::isinf(value)) return static_cast<uint16_t>(sign | format.infinity);
  const int exponent =
      value == 0 ? format.min_exponent : std::max(std::ilogb(value), format.min_exponent);
  const double units =
      std::nearbyint(std::ldexp(std::fabs(double{value}), format.fraction_bits - exponent));
  const int magnitude =
      ((exponent - format.min_exponent) << format.fraction_bits) + static_cast<int>(units);
  return static_cast<uint16_t>(sign | std::min(magnitude, format.infinity));
}

Bytes encode(aclDataType dtype, const std::vector<double>& values) {
  Bytes bytes;
  for (const double value : values) append_as(bytes, dtype, value);
  return bytes;
}

Bytes with_canonical_nans(aclDataType dtype, Bytes bytes) {
  if (dtype == ACL_FLOAT16 || dtype == ACL_BF16) {
    canonicalise_nans(bytes, static_cast<uint16_t>(HalfFormat(dtype).infinity));
  } else if (dtype == ACL_FLOAT || dtype == ACL_COMPLEX64) {
    canonicalise_nans<uint32_t>(bytes, 0x7f800000);
  } else if (dtype == ACL_DOUBLE || dtype == ACL_COMPLEX128) {
    canonicalise_nans<uint64_t>(bytes, 0x7ff0000000000000);
  }
  return bytes;
}

}  // namespace openaclnn::test
