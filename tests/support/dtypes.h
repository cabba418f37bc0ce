// The data types of the API, and their encodings written too plainly to be wrong.
#pragma once

#include <cstdint>
#include <vector>

#include "acl/acl_base.h"

namespace openaclnn::test {

using Bytes = std::vector<uint8_t>;
using DTypes = std::vector<aclDataType>;

// What each operator accepts.
const DTypes& copy_types();
const DTypes& sub_scalar_types();
const DTypes& put_types();
const DTypes& stack_types();
const DTypes& zero_types();

// Every other member of aclDataType, and some numbers that are no member.
DTypes types_other_than(const DTypes& types);

bool contains(const DTypes& types, aclDataType dtype);
const char* name_of(aclDataType dtype);

// Types of no fixed size and unknown ones count as 8 bits, so that tests can give them storage.
int64_t bits_of(aclDataType dtype);
inline int64_t size_of(aclDataType dtype) { return bits_of(dtype) / 8; }

// IEEE conversions, rounding to nearest-even. `dtype` is ACL_FLOAT16 or ACL_BF16.
float widen(aclDataType dtype, uint16_t bits);
uint16_t narrow(aclDataType dtype, float value);

// `values` as elements of a type that Stack accepts. Complex ones get no imaginary part.
Bytes encode(aclDataType dtype, const std::vector<double>& values);

// Gives all NaNs among the elements one encoding.
Bytes with_canonical_nans(aclDataType dtype, Bytes bytes);

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

constexpr aclDataType dtype_of(float) { return ACL_FLOAT; }
constexpr aclDataType dtype_of(double) { return ACL_DOUBLE; }
constexpr aclDataType dtype_of(int8_t) { return ACL_INT8; }
constexpr aclDataType dtype_of(int16_t) { return ACL_INT16; }
constexpr aclDataType dtype_of(int32_t) { return ACL_INT32; }
constexpr aclDataType dtype_of(int64_t) { return ACL_INT64; }
constexpr aclDataType dtype_of(uint8_t) { return ACL_UINT8; }
constexpr aclDataType dtype_of(uint16_t) { return ACL_UINT16; }
constexpr aclDataType dtype_of(uint32_t) { return ACL_UINT32; }
constexpr aclDataType dtype_of(uint64_t) { return ACL_UINT64; }

}  // namespace openaclnn::test
