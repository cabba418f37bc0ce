// Data types: their sizes, sets of them, and the rules of promotion.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "acl/acl_base.h"
#include "core/text.h"

namespace openaclnn {

using DType = aclDataType;

// In the order of promotion. `other` has no arithmetic here.
enum class TypeClass : uint8_t { boolean, integer, floating, complex, other };

struct TypeInfo {
  const char* name = nullptr;  // nullptr for a value that is no type.
  uint8_t bits = 0;
  TypeClass type_class = TypeClass::other;
  uint8_t size = bits / 8;  // Whole bytes: 0 for the types that are smaller.
  uint8_t alignment = std::max(1, type_class == TypeClass::complex ? size / 2 : size);
};

// The last entry stands for every number past it.
inline constexpr auto kTypeTable = [] {
  using enum TypeClass;
  std::array<TypeInfo, ACL_FLOAT4_E1M2 + 2> types;
  types.fill({});  // With `types{}`, GCC 12 -O2 leaves zeros in the gaps, which read as boolean.
  types[ACL_BOOL] = {"BOOL", 8, boolean};
  types[ACL_INT8] = {"INT8", 8, integer};
  types[ACL_INT16] = {"INT16", 16, integer};
  types[ACL_INT32] = {"INT32", 32, integer};
  types[ACL_INT64] = {"INT64", 64, integer};
  types[ACL_UINT8] = {"UINT8", 8, integer};
  types[ACL_UINT16] = {"UINT16", 16, integer};
  types[ACL_UINT32] = {"UINT32", 32, integer};
  types[ACL_UINT64] = {"UINT64", 64, integer};
  types[ACL_FLOAT16] = {"FLOAT16", 16, floating};
  types[ACL_BF16] = {"BF16", 16, floating};
  types[ACL_FLOAT] = {"FLOAT", 32, floating};
  types[ACL_DOUBLE] = {"DOUBLE", 64, floating};
  types[ACL_COMPLEX32] = {"COMPLEX32", 32, complex};
  types[ACL_COMPLEX64] = {"COMPLEX64", 64, complex};
  types[ACL_COMPLEX128] = {"COMPLEX128", 128, complex};
  types[ACL_STRING] = {"STRING", 0};
  types[ACL_UINT1] = {"UINT1", 1};
  types[ACL_INT4] = {"INT4", 4};
  types[ACL_HIFLOAT8] = {"HIFLOAT8", 8};
  types[ACL_FLOAT8_E5M2] = {"FLOAT8_E5M2", 8};
  types[ACL_FLOAT8_E4M3FN] = {"FLOAT8_E4M3FN", 8};
  types[ACL_FLOAT8_E8M0] = {"FLOAT8_E8M0", 8};
  types[ACL_FLOAT6_E3M2] = {"FLOAT6_E3M2", 6};
  types[ACL_FLOAT6_E2M3] = {"FLOAT6_E2M3", 6};
  types[ACL_FLOAT4_E2M1] = {"FLOAT4_E2M1", 4};
  types[ACL_FLOAT4_E1M2] = {"FLOAT4_E1M2", 4};
  return types;
}();

inline const TypeInfo& info(DType dtype) {
  return kTypeTable[std::min<size_t>(static_cast<uint32_t>(dtype), kTypeTable.size() - 1)];
}

inline int size_of(DType dtype) { return info(dtype).size; }
inline bool is_float(DType dtype) { return info(dtype).type_class == TypeClass::floating; }

class DTypeSet {
 public:
  DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> members) noexcept : bits_(0) {
    for (const DType member : members) bits_ |= uint64_t{1} << member;
  }
  constexpr bool contains(DType dtype) const {
    return static_cast<uint32_t>(dtype) < 64 && ((bits_ >> dtype) & 1) != 0;
  }
  constexpr bool empty() const { return bits_ == 0; }
  // Every number that is no type becomes the same member, which no list of types has.
  constexpr void insert(DType dtype) {
    bits_ |= uint64_t{1} << std::min(static_cast<uint32_t>(dtype), 63U);
  }
  constexpr void operator|=(DTypeSet others) { bits_ |= others.bits_; }
  constexpr bool has_several() const { return (bits_ & (bits_ - 1)) != 0; }
  constexpr DTypeSet without(DTypeSet others) const {
    others.bits_ = bits_ & ~others.bits_;
    return others;
  }

 private:
  uint64_t bits_;
};

// The common type of two arithmetic types, as in PyTorch, if they have one.
std::optional<DType> promote(DType a, DType b);

// A cast may narrow, but not go down a class.
inline bool can_cast(DType from, DType to) { return info(from).type_class <= info(to).type_class; }

void write(Text& text, DType dtype);
void write(Text& text, DTypeSet set);

}  // namespace openaclnn
