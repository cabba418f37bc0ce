// Data types, and arithmetic on single elements.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "acl/acl_base.h"

namespace model {

// Holds any sum or product of two 64-bit integers, so the model needs no overflow checks.
__extension__ using Wide = __int128;

// The bytes of one element, little-endian and padded with zeros.
using Element = std::array<uint8_t, 16>;

// In the order of promotion.
enum class Kind { boolean, integer, real, complex, opaque };

struct TypeFacts {
  aclDataType type;
  const char* name;
  int bits;
  Kind kind;
  bool is_unsigned = false;
  int mantissa_bits = 0;
};

// An unknown type gets the facts of ACL_DT_UNDEFINED.
const TypeFacts& facts(aclDataType type);

// The type itself, or that of each part of a complex number.
aclDataType component(aclDataType type);

// Whole bytes, so 1 for a 4-bit type.
int size_of(aclDataType type);

bool is_wide_unsigned(aclDataType type);

// Whether aclCreateScalar takes it.
bool can_be_scalar(aclDataType type);

// A cast may narrow, but not go down the order of kinds.
bool can_cast(aclDataType from, aclDataType to);

std::optional<aclDataType> promote(aclDataType a, aclDataType b);

Element from_integer(Wide value, aclDataType type);
Wide to_integer(const Element& element, aclDataType type);

// For real and complex types, and exact. Part 1 is the imaginary part, which is 0 for a real one.
double to_double(const Element& element, aclDataType type, size_t part = 0);
Element from_double(double real, double imaginary, aclDataType type);

// For any type up to the real ones. A large integer is rounded.
double value_of(const Element& element, aclDataType type);

bool is_nan(const Element& element, aclDataType real_type);

// `to` must not be of a lower kind than `from`.
Element cast(const Element& element, aclDataType from, aclDataType to);
Element add(const Element& a, const Element& b, aclDataType type);
Element subtract(const Element& a, aclDataType type, const Element& b, aclDataType b_type);

}  // namespace model
